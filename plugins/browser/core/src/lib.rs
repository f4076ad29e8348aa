//! A browser that agents read cheaply.

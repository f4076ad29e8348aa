//! Athena as a Cloudflare Worker.

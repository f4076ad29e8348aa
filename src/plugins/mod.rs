//! Plugins and their MCP servers.

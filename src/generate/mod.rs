//! Files that follow from the Rust types. Each test fails if its file is stale, and
//! `./dev generate` rewrites them all.

mod reference;
mod replies;
mod schema;
mod wit;

pub use schema::Schemas;

use crate::tools;

/// Compares `content` with the file at `path` from the repository's root.
#[expect(clippy::disallowed_types, reason = "tests run natively")]
pub fn check_file(path: &str, content: &str) {
    let path = format!("{}/{path}", env!("CARGO_MANIFEST_DIR"));
    expect_test::expect_file![path].assert_eq(content);
}

#[test]
fn the_tool_catalog_is_fresh() {
    for tool in tools::all() {
        let path = format!("src/tools/catalog/{}.json", tool.spec.name);
        check_file(&path, &format!("{}\n", schema::listing(tool)));
    }
}

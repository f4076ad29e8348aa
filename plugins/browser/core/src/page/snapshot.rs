//! The reply to `DOMSnapshot.captureSnapshot`: columns of indexes into one table of strings.

use super::dom::{Handle, Layout, Node, Text};
use super::ids::hash;
use rustc_hash::FxHashMap;
use serde::Deserialize;

/// The computed styles to ask for, in the order that they are read.
pub const STYLES: [&str; 5] = ["display", "visibility", "cursor", "opacity", "overlay"];

#[derive(Debug, Default, Deserialize)]
pub struct Snapshot {
    pub(super) documents: Vec<Document>,
    strings: Vec<Text>,
    /// The tab or frame that it was taken of.
    #[serde(skip)]
    pub target: String,
    /// Names the load of its document. Backend ids start again in each new process.
    #[serde(skip)]
    pub loader: String,
    /// Frames in other processes, each under its element's backend id.
    #[serde(skip)]
    pub remote: Vec<(i64, Self)>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    #[serde(rename = "documentURL")]
    pub document_url: i32,
    pub title: i32,
    pub scroll_offset_x: f64,
    pub scroll_offset_y: f64,
    pub nodes: Nodes,
    layout: Boxes,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Nodes {
    parent_index: Vec<i32>,
    node_name: Vec<i32>,
    node_value: Vec<i32>,
    backend_node_id: Vec<i64>,
    attributes: Vec<Vec<i32>>,
    text_value: Sparse,
    input_value: Sparse,
    input_checked: Sparse,
    option_selected: Sparse,
    is_clickable: Sparse,
    pub content_document_index: Sparse,
}

/// A column that few nodes have. One of flags has no values.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Sparse {
    index: Vec<usize>,
    value: Vec<i32>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Boxes {
    node_index: Vec<usize>,
    styles: Vec<Vec<i32>>,
    bounds: Vec<[f64; 4]>,
}

impl Sparse {
    pub fn by_node(&self) -> FxHashMap<usize, i32> {
        self.index.iter().copied().zip(self.value.iter().copied()).collect()
    }
}

impl Snapshot {
    pub(super) fn text(&self, index: i32) -> Text {
        self.string(index).cloned().unwrap_or_default()
    }

    fn string(&self, index: i32) -> Option<&Text> {
        self.strings.get(usize::try_from(index).ok()?)
    }

    /// The backend ids of visible frames whose documents it lacks.
    pub fn remote_frames(&self) -> Vec<i64> {
        let mut frames = Vec::new();
        for Document { nodes, layout, .. } in &self.documents {
            let is_frame = |index: &&usize| {
                let name = nodes.node_name.get(**index).and_then(|name| self.string(*name));
                name.is_some_and(|name| matches!(&**name, "IFRAME" | "FRAME"))
                    && !nodes.content_document_index.index.contains(index)
            };
            let found = layout.node_index.iter().filter(is_frame);
            frames.extend(found.filter_map(|index| nodes.backend_node_id.get(*index)));
        }
        frames
    }

    /// A document's nodes, with parents as indexes among them.
    pub(super) fn nodes(&self, document: &Document, origin: [f64; 2]) -> Vec<Node> {
        let columns = &document.nodes;
        let root = self.documents.first().and_then(|top| top.nodes.backend_node_id.first());
        let root = hash(&(&self.target, &self.loader, root));
        let mut tags = FxHashMap::<i32, Text>::default();
        let mut nodes = Vec::with_capacity(columns.node_name.len());
        for (index, (name, backend)) in
            columns.node_name.iter().zip(&columns.backend_node_id).enumerate()
        {
            let pairs = columns.attributes.get(index).map_or(&[][..], |all| all.as_chunks().0);
            let parent = columns.parent_index.get(index).copied().unwrap_or(-1);
            nodes.push(Node {
                tag: (tags.entry(*name))
                    .or_insert_with(|| self.text(*name).to_ascii_lowercase().into())
                    .clone(),
                text: match index {
                    0 => self.text(document.document_url),
                    _ => self.text(columns.node_value.get(index).copied().unwrap_or(-1)),
                },
                attributes: (pairs.iter())
                    .map(|[name, value]| (self.text(*name), self.text(*value)))
                    .collect(),
                parent: usize::try_from(parent).ok(),
                handle: Handle { document: root, backend: *backend },
                ..Node::default()
            });
        }
        let mut update =
            |index: &usize, change: &dyn Fn(&mut Node)| nodes.get_mut(*index).map(change);
        for column in [&columns.text_value, &columns.input_value] {
            for (index, value) in column.index.iter().zip(&column.value) {
                update(index, &|node| node.text = self.text(*value));
            }
        }
        for index in columns.input_checked.index.iter().chain(&columns.option_selected.index) {
            update(index, &|node| node.chosen = true);
        }
        for index in &columns.is_clickable.index {
            update(index, &|node| node.has_listener = true);
        }
        let Boxes { node_index, styles, bounds } = &document.layout;
        for ((index, styles), [left, top, width, height]) in
            node_index.iter().zip(styles).zip(bounds)
        {
            let style =
                |at| styles.get(at).and_then(|i| self.string(*i)).map_or("", |text| &**text);
            let layout = Layout {
                bounds: [left + origin[0], top + origin[1], *width, *height],
                inline: style(0).starts_with("inline") || style(0).starts_with("ruby"),
                visible: !matches!(style(1), "hidden" | "collapse"),
                pointer: style(2) == "pointer",
                transparent: style(3) == "0",
                on_top: style(4) == "auto",
            };
            update(index, &|node| node.layout = node.layout.or(Some(layout)));
        }
        nodes
    }
}

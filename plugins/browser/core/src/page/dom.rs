//! Chrome's `DOMSnapshot`s as one tree in document order, with shadow roots and frames in place.

use super::Snapshot;
use std::rc::Rc;

const FRAME_DEPTH: usize = 16;

pub type Text = Rc<str>;

/// How Chrome knows a node: by its number within one of the page's processes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Handle {
    /// Stands for the process's root document, which a navigation replaces.
    pub document: u64,
    pub backend: i64,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// In lower case: `div`, `#text`, `#document`, `::before`.
    pub tag: Text,
    /// A text node's text, a field's value, or a document's URL.
    pub text: Text,
    pub attributes: Vec<(Text, Text)>,
    pub parent: Option<usize>,
    /// The index after its last descendant.
    pub end: usize,
    pub handle: Handle,
    /// The index of its `Target`.
    pub target: usize,
    /// Checked or selected.
    pub chosen: bool,
    pub has_listener: bool,
    /// `None` if it is not laid out.
    pub layout: Option<Layout>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    /// Left, top, width and height, from the corner of the tab's viewport.
    pub bounds: [f64; 4],
    pub inline: bool,
    pub visible: bool,
    pub transparent: bool,
    pub pointer: bool,
    /// In the top layer, where modal dialogs and popovers are.
    pub on_top: bool,
}

/// A tab, or a frame that runs in another process.
#[derive(Clone, Debug)]
pub struct Target {
    pub id: String,
    /// The index of the frame's element.
    pub owner: Option<usize>,
}

#[derive(Debug, Default)]
pub struct Dom {
    pub nodes: Vec<Node>,
    pub targets: Vec<Target>,
    pub title: String,
    pub url: String,
    pub view: [f64; 2],
    pub scroll: [f64; 2],
}

impl Node {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| **key == *name).map(|(_, value)| &**value)
    }

    pub fn is(&self, tag: &str) -> bool {
        *self.tag == *tag
    }

    /// Whether an attribute has this value, in any letter case.
    pub fn has(&self, name: &str, value: &str) -> bool {
        self.attribute(name).is_some_and(|found| found.eq_ignore_ascii_case(value))
    }

    pub fn is_shown(&self) -> bool {
        self.layout.is_some_and(|layout| layout.visible)
    }
}

impl Dom {
    pub fn new(snapshot: &Snapshot) -> Self {
        let mut dom = Self::default();
        if let Some(top) = snapshot.documents.first() {
            let text = |index| snapshot.text(index).to_string();
            (dom.title, dom.url) = (text(top.title), text(top.document_url));
            dom.scroll = [top.scroll_offset_x, top.scroll_offset_y];
        }
        dom.add_target(snapshot, None, 0);
        for index in (0..dom.nodes.len()).rev() {
            let Some(&Node { end, parent, .. }) = dom.nodes.get(index) else { continue };
            if let Some(parent) = parent.and_then(|parent| dom.nodes.get_mut(parent)) {
                parent.end = parent.end.max(end);
            }
        }
        let [_, _, width, height] =
            dom.nodes.first().and_then(|root| root.layout).unwrap_or_default().bounds;
        dom.view = [width, height];
        dom
    }

    /// The node at `index`, then each one above it.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = (usize, &Node)> {
        let at = |index: usize| Some((index, self.nodes.get(index)?));
        std::iter::successors(at(index), move |(_, node)| at(node.parent?))
    }

    /// The node at `index`, then all below it.
    pub fn subtree(&self, index: usize) -> impl Iterator<Item = (usize, &Node)> {
        (index..self.end(index)).zip(self.nodes.get(index..).unwrap_or_default())
    }

    pub fn end(&self, index: usize) -> usize {
        self.nodes.get(index).map_or(index, |node| node.end)
    }

    pub fn contains(&self, outer: usize, inner: usize) -> bool {
        (outer..self.end(outer)).contains(&inner)
    }

    pub fn find(&self, target: usize, backend: i64) -> Option<usize> {
        self.nodes.iter().position(|node| node.target == target && node.handle.backend == backend)
    }

    fn add_target(&mut self, snapshot: &Snapshot, owner: Option<usize>, depth: usize) {
        self.targets.push(Target { id: snapshot.target.clone(), owner });
        self.add_document(snapshot, 0, owner, self.targets.len() - 1, depth);
    }

    fn add_document(
        &mut self,
        snapshot: &Snapshot,
        index: usize,
        owner: Option<usize>,
        target: usize,
        depth: usize,
    ) {
        let Some(document) = snapshot.documents.get(index).filter(|_| depth < FRAME_DEPTH) else {
            return;
        };
        let frame = owner.and_then(|owner| self.nodes.get(owner)?.layout);
        let [left, top, ..] = frame.unwrap_or_default().bounds;
        let origin = [left - document.scroll_offset_x, top - document.scroll_offset_y];
        let inner = document.nodes.content_document_index.by_node();
        let mut placed = Vec::new();
        for (local, mut node) in snapshot.nodes(document, origin).into_iter().enumerate() {
            let (here, backend) = (self.nodes.len(), node.handle.backend);
            node.parent = node.parent.and_then(|parent| placed.get(parent).copied()).or(owner);
            (node.end, node.target) = (here + 1, target);
            let is_shown = node.is_shown();
            placed.push(here);
            self.nodes.push(node);
            if let Some(&inner) = inner.get(&local).filter(|_| is_shown) {
                self.add_document(snapshot, inner as usize, Some(here), target, depth + 1);
            } else if let Some((_, remote)) = snapshot.remote.iter().find(|(id, _)| *id == backend)
            {
                self.add_target(remote, Some(here), depth + 1);
            }
        }
    }
}

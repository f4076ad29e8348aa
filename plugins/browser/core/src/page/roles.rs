//! What an element is, by its ARIA role or its tag.

use super::Node;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Button,
    Link,
    Radio,
    Checkbox,
    Textbox,
    Combobox,
    Image,
    Heading,
    Canvas,
    Alert,
    /// Any other thing that can be operated: a tab, a menu item, a `div` with a listener.
    Element,
    #[default]
    Text,
}

impl Kind {
    pub fn of(role: &str) -> Option<Self> {
        Some(match role {
            "button" => Self::Button,
            "link" => Self::Link,
            "radio" | "menuitemradio" => Self::Radio,
            "checkbox" | "switch" | "menuitemcheckbox" => Self::Checkbox,
            "textbox" | "searchbox" | "spinbutton" => Self::Textbox,
            "combobox" => Self::Combobox,
            "img" | "image" => Self::Image,
            "heading" => Self::Heading,
            "canvas" => Self::Canvas,
            "alert" | "status" => Self::Alert,
            "tab" | "menuitem" | "option" | "treeitem" | "slider" | "clickable" => Self::Element,
            _ => return None,
        })
    }

    /// Its name in `find`, and its tag in a snapshot.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Button => ("button", "btn"),
            Self::Link => ("link", "link"),
            Self::Radio => ("radio", "rad"),
            Self::Checkbox => ("checkbox", "chk"),
            Self::Textbox => ("textbox", "inp"),
            Self::Combobox => ("combobox", "sel"),
            Self::Image => ("image", "img"),
            Self::Heading => ("heading", "h"),
            Self::Canvas => ("canvas", "canvas"),
            Self::Alert => ("alert", "alert"),
            Self::Element => ("element", "elt"),
            Self::Text => ("text", "txt"),
        }
    }

    pub fn name(self) -> &'static str {
        self.words().0
    }

    pub fn tag(self) -> &'static str {
        self.words().1
    }

    pub fn is_field(self) -> bool {
        matches!(self, Self::Radio | Self::Checkbox | Self::Textbox | Self::Combobox)
    }

    pub fn is_widget(self) -> bool {
        self.is_field() || self == Self::Button
    }

    pub fn is_control(self) -> bool {
        self.is_widget() || matches!(self, Self::Link | Self::Element)
    }
}

/// The role, or `""`. A native control keeps its own where the attribute names no control.
pub fn role(node: &Node) -> &str {
    let native = native_role(node);
    match node.attribute("role").and_then(|roles| roles.split_whitespace().next()) {
        Some(role)
            if Kind::of(role).is_some() || !Kind::of(native).is_some_and(Kind::is_control) =>
        {
            role
        }
        _ => native,
    }
}

fn native_role(node: &Node) -> &'static str {
    match &*node.tag {
        _ if is_editor(node) => "textbox",
        "a" if node.attribute("href").is_some() => "link",
        "button" | "summary" => "button",
        "input" => match input_type(node).as_str() {
            "button" | "submit" | "reset" | "image" | "file" => "button",
            "checkbox" => "checkbox",
            "radio" => "radio",
            "hidden" => "",
            _ => "textbox",
        },
        "textarea" => "textbox",
        "select" => "combobox",
        "img" => "img",
        "canvas" => "canvas",
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "heading",
        "dialog" => "dialog",
        "main" => "main",
        "nav" => "navigation",
        "aside" => "complementary",
        "header" => "banner",
        "footer" => "contentinfo",
        "tr" => "row",
        "li" => "listitem",
        "article" => "article",
        _ => "",
    }
}

pub fn input_type(node: &Node) -> String {
    node.attribute("type").filter(|_| node.is("input")).unwrap_or_default().to_ascii_lowercase()
}

pub fn is_editor(node: &Node) -> bool {
    node.attribute("contenteditable").is_some_and(|value| !value.eq_ignore_ascii_case("false"))
}

/// Whether nothing at or below `node` is for reading.
pub fn is_skipped(node: &Node) -> bool {
    node.tag.starts_with("::")
        || matches!(&*node.tag, "head" | "script" | "style" | "template" | "noscript" | "#comment")
        || node.has("aria-hidden", "true")
}

pub fn region(role: &str) -> Option<&'static str> {
    Some(match role {
        "main" => "main",
        "navigation" => "nav",
        "complementary" => "aside",
        "banner" => "header",
        "contentinfo" => "footer",
        "dialog" | "alertdialog" => "dialog",
        _ => return None,
    })
}

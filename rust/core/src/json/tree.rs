//! The canonical tree of a JSON document: keys sorted, items sorted, repeats kept.
//!
//! Nothing here recurses, so a document may be as deep as it is long.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::ops::Range;

use jiter::Peek;

use super::{Cursor, JsonError, Problem};
use crate::ted::{MAX_TREE_NODES, Tree, TreeBuilder};

/// The kinds of node, in the order in which they sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    String,
    OtherScalar,
    Array,
    Object,
    Key,
}

pub(crate) type NodeId = usize;

pub(crate) struct Node {
    pub kind: Kind,
    pub text: String,
    /// A container's items or keys, or the one value of a key.
    pub members: Vec<NodeId>,
    /// Where a parsed value stands in the source.
    pub span: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Document {
    pub nodes: Vec<Node>,
    pub root: NodeId,
}

/// Numbers each distinct kind and text. A model chooses these, hence the keyed hash.
#[derive(Default)]
pub(crate) struct Labels<'a>(HashMap<(Kind, &'a str), u32>);

/// A container whose end has not been read yet.
struct Open {
    start: usize,
    members: Vec<NodeId>,
    /// In an object, the key whose value comes next.
    key: Option<String>,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, JsonError> {
        let mut document = Self::default();
        let mut cursor = Cursor::new(text, 0);
        let mut open: Vec<Open> = Vec::new();
        loop {
            if document.nodes.len() + open.len() >= MAX_TREE_NODES {
                return Err(cursor.error(Problem::TooManyValues(MAX_TREE_NODES)));
            }
            let peek = cursor.peek()?;
            let mut start = cursor.offset();
            let mut value = match peek {
                Peek::Array if cursor.known_array()?.is_some() => {
                    open.push(Open { start, members: Vec::new(), key: None });
                    continue;
                }
                Peek::Array => document.array(Vec::new()),
                Peek::Object => match cursor.known_object()? {
                    Some(key) => {
                        open.push(Open { start, members: Vec::new(), key: Some(key.to_owned()) });
                        continue;
                    }
                    None => document.object(Vec::new()),
                },
                Peek::String => document.string(cursor.known_str()?.to_owned()),
                _ => {
                    cursor.known_skip(peek)?;
                    document.add(
                        Kind::OtherScalar,
                        text[start..cursor.offset()].to_owned(),
                        Vec::new(),
                    )
                }
            };
            // Hand the value to its container, and close every container that ends here.
            loop {
                document.nodes[value].span = start..cursor.offset();
                let Some(mut parent) = open.pop() else {
                    cursor.finish()?;
                    document.root = value;
                    return Ok(document);
                };
                let key = parent.key.take();
                let is_object = key.is_some();
                parent.members.push(key.map_or(value, |key| document.key(key, value)));
                if is_object {
                    parent.key = cursor.next_key()?.map(str::to_owned);
                }
                if parent.key.is_some() || (!is_object && cursor.array_step()?.is_some()) {
                    open.push(parent);
                    break;
                }
                start = parent.start;
                value = if is_object {
                    document.object(parent.members)
                } else {
                    document.array(parent.members)
                };
            }
        }
    }

    pub fn string(&mut self, text: String) -> NodeId {
        self.add(Kind::String, text, Vec::new())
    }

    pub fn key(&mut self, name: String, value: NodeId) -> NodeId {
        self.add(Kind::Key, name, vec![value])
    }

    pub fn array(&mut self, mut items: Vec<NodeId>) -> NodeId {
        items.sort_by(|&a, &b| self.compare(a, b));
        self.add(Kind::Array, String::new(), items)
    }

    /// Of keys with the same name, the last counts.
    pub fn object(&mut self, mut keys: Vec<NodeId>) -> NodeId {
        keys.reverse();
        keys.sort_by_key(|&key| &self.nodes[key].text);
        keys.dedup_by_key(|&mut key| &self.nodes[key].text);
        self.add(Kind::Object, String::new(), keys)
    }

    fn add(&mut self, kind: Kind, text: String, members: Vec<NodeId>) -> NodeId {
        self.nodes.push(Node { kind, text, members, span: 0..0 });
        self.nodes.len() - 1
    }

    /// A node's children in the tree, where a key takes the place of the container it names.
    pub fn children(&self, node: NodeId) -> &[NodeId] {
        let node = &self.nodes[node];
        match node.members.first().map(|&value| &self.nodes[value]) {
            Some(value)
                if node.kind == Kind::Key && matches!(value.kind, Kind::Array | Kind::Object) =>
            {
                &value.members
            }
            _ => &node.members,
        }
    }

    /// A key of the root object.
    pub fn key_named(&self, name: &str) -> Option<&Node> {
        self.children(self.root).iter().map(|&key| &self.nodes[key]).find(|key| key.text == name)
    }

    fn label(&self, node: NodeId) -> (Kind, &str) {
        (self.nodes[node].kind, &self.nodes[node].text)
    }

    /// A depth-first walk: each node on the way down, and `None` on the way back up from it.
    fn walk(&self, root: NodeId) -> impl Iterator<Item = Option<NodeId>> {
        let mut first = Some(root);
        let mut path: Vec<std::slice::Iter<NodeId>> = Vec::new();
        std::iter::from_fn(move || {
            let step = match first.take() {
                Some(root) => Some(root),
                None => path.last_mut()?.next().copied(),
            };
            match step {
                Some(node) => path.push(self.children(node).iter()),
                None => _ = path.pop(),
            }
            Some(step)
        })
    }

    /// Orders by kind, text and then children. `None` sorts first, as the shorter list must.
    fn compare(&self, a: NodeId, b: NodeId) -> Ordering {
        let steps = |root| self.walk(root).map(|step| step.map(|node| self.label(node)));
        self.label(a).cmp(&self.label(b)).then_with(|| steps(a).cmp(steps(b)))
    }

    pub fn to_tree<'a>(&'a self, labels: &mut Labels<'a>) -> Tree {
        let mut builder = TreeBuilder::default();
        for step in self.walk(self.root) {
            let unused = labels.0.len() as u32;
            match step {
                Some(node) => builder.open(*labels.0.entry(self.label(node)).or_insert(unused)),
                None => builder.close(),
            }
        }
        builder.finish()
    }
}

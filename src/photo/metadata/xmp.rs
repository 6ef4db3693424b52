//! Finding, changing and cutting out XMP properties, while every other byte of the packet stays as it was.

use std::collections::BTreeMap;
use std::ops::Range;

use xmlparser::{ElementEnd, StrSpan, Token, Tokenizer};

use super::location::schemas;

/// How far a search among a structure's fields goes, so that time grows only with a packet's length.
const MOST_FIELDS: usize = 256;

/// The parts of a well-formed UTF-8 packet, in order, each after its parent.
pub struct Packet<'a> {
    /// With any zeros that end it.
    text: &'a str,
    pub nodes: Vec<Node<'a>>,
}

/// RDF may write a property as an element or as an attribute, so the two are alike here.
pub struct Node<'a> {
    pub role: Role,
    /// The usual prefix of its namespace if that is [known](schemas), and else the one that was written.
    pub prefix: &'a str,
    pub local: &'a str,
    /// Whether its prefix stands for a namespace that is not known.
    pub is_foreign: bool,
    /// As written, with any entities. Of an element, it is the first text inside.
    pub value: &'a str,
    pub parent: Option<usize>,
    value_start: usize,
    whole: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Property,
    /// `xmlns:prefix`.
    Namespace,
    /// The instructions that wrap a packet, and the XML declaration.
    Wrapper,
    /// Comments, and any text or instruction that is no property's value.
    Remark,
}

pub enum Edit {
    Keep,
    Remove,
    Set(String),
}

impl Edit {
    pub fn remove_if(unwanted: bool) -> Self {
        if unwanted { Self::Remove } else { Self::Keep }
    }
}

impl<'a> Packet<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let text = str::from_utf8(bytes).ok()?;
        // The tokenizer refuses an XML declaration in a fragment, so it is renamed to an ordinary instruction.
        let fragment = text.trim_end_matches('\0').replacen("<?xml", "<?xmp", 1);
        let mut nodes = Vec::<Node>::new();
        let mut open = None::<usize>;
        let part = |span: StrSpan| &text[span.range()];
        let is_blank = |letter: char| letter.is_ascii_whitespace() || letter == '\u{FEFF}';
        for token in Tokenizer::from_fragment(&fragment, 0..fragment.len()) {
            let node = |role, span: StrSpan, value: StrSpan| Node {
                role,
                prefix: "",
                local: "",
                is_foreign: false,
                value: part(value),
                parent: open,
                value_start: value.start(),
                whole: span.range(),
            };
            match token.ok()? {
                Token::ElementStart { prefix, local, span } => {
                    let element = node(Role::Property, span, span);
                    nodes.push(Node { prefix: part(prefix), local: part(local), value: "", ..element });
                    open = Some(nodes.len() - 1);
                }
                Token::Attribute { prefix, local, value, span } => {
                    nodes.push(match (part(prefix), part(local)) {
                        ("xmlns", prefix) => Node { prefix, ..node(Role::Namespace, span, value) },
                        ("", "xmlns") => node(Role::Namespace, span, value),
                        (prefix, local) => Node { prefix, local, ..node(Role::Property, span, value) },
                    })
                }
                Token::ElementEnd { end: ElementEnd::Open, .. } => {}
                Token::ElementEnd { end, span } => {
                    let element = &mut nodes[open?];
                    if let ElementEnd::Close(prefix, local) = end
                        && !element.is(part(prefix), part(local))
                    {
                        return None;
                    }
                    element.whole.end = span.end();
                    open = element.parent;
                }
                Token::Text { text } if text.chars().all(is_blank) => {}
                Token::Text { text: span @ value } | Token::Cdata { text: value, span } => {
                    match open.filter(|&element| nodes[element].value.is_empty()) {
                        Some(element) => {
                            nodes[element].value = part(value);
                            nodes[element].value_start = value.start();
                        }
                        None => nodes.push(node(Role::Remark, span, value)),
                    }
                }
                Token::ProcessingInstruction { target, span, .. } => {
                    let is_wrapper = matches!(target.as_str(), "xpacket" | "xmp");
                    nodes.push(node(if is_wrapper { Role::Wrapper } else { Role::Remark }, span, span));
                }
                Token::Comment { text, span } => nodes.push(node(Role::Remark, span, text)),
                _ => return None,
            }
        }
        resolve_prefixes(&mut nodes);
        open.is_none().then_some(Self { text, nodes })
    }

    pub fn has(&self, wanted: impl Fn(&Node) -> bool) -> bool {
        self.nodes.iter().any(wanted)
    }

    /// The nodes inside the one with this index, at any depth.
    pub fn inside(&self, index: usize) -> impl Iterator<Item = &Node<'a>> {
        self.nodes[index + 1..].iter().take_while(move |node| node.whole.start < self.nodes[index].whole.end)
    }

    /// The other fields of the small structure that `field` is in, and itself.
    pub fn beside(&self, field: &Node) -> impl Iterator<Item = &Node<'a>> {
        let parent = field.parent;
        let nearby = parent.into_iter().flat_map(|parent| self.inside(parent).take(MOST_FIELDS));
        nearby.filter(move |node| node.parent == parent)
    }

    /// The packet after `edit` has seen each node, with its index, except those inside one that it removed.
    /// `edit` is not generic, so that the download holds one copy of this function.
    pub fn edited(&self, edit: &mut dyn FnMut(usize, &Node) -> Edit) -> Vec<u8> {
        // Each range of the text that changes, with its replacement, in order.
        let mut changes = Vec::<(Range<usize>, String)>::new();
        let mut removed_to = 0;
        for (index, node) in self.nodes.iter().enumerate() {
            if node.whole.start < removed_to {
                continue;
            }
            let (range, replacement) = match edit(index, node) {
                Edit::Remove => {
                    removed_to = node.whole.end;
                    (node.whole.clone(), String::new())
                }
                Edit::Set(value) if !node.value.is_empty() => {
                    (node.value_start..node.value_start + node.value.len(), value)
                }
                _ => continue,
            };
            // An element is seen before its attributes, but its value comes after them.
            let place = changes.partition_point(|(earlier, _)| earlier.start < range.start);
            changes.insert(place, (range, replacement));
        }
        let mut kept = String::new();
        let mut from = 0;
        for (range, replacement) in changes {
            kept.extend([&self.text[from..range.start], &replacement]);
            from = range.end;
        }
        (kept + &self.text[from..]).into_bytes()
    }
}

impl Node<'_> {
    pub fn is(&self, prefix: &str, local: &str) -> bool {
        self.prefix == prefix && self.local == local
    }
}

/// A prefix that stands for different namespaces in different places counts as foreign in all of them.
fn resolve_prefixes(nodes: &mut [Node]) {
    let mut usual = BTreeMap::new();
    for declaration in nodes.iter().filter(|node| node.role == Role::Namespace) {
        let own = schemas::usual_prefix(declaration.value);
        usual.entry(declaration.prefix).or_insert(own).take_if(|earlier| Some(*earlier) != own);
    }
    for node in nodes.iter_mut().filter(|node| matches!(node.role, Role::Property | Role::Namespace)) {
        match usual.get(node.prefix) {
            Some(Some(prefix)) => node.prefix = prefix,
            Some(None) => node.is_foreign = true,
            None => {}
        }
    }
}

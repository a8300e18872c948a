//! The OBO flat-file format: reading the tags that scoring needs, and writing them back.

use std::fmt::Write;

use super::{Ontology, ParseError, start_of};
use crate::term::{Aspect, Term};

/// GO has about 50,000. An empty stanza takes fifteen times its bytes, so their number needs a limit.
const MAX_TERMS: usize = 1_000_000;

/// One `[Term]` stanza.
#[derive(Default)]
pub(super) struct Stanza {
    pub line: usize,
    pub id: Option<Term>,
    pub name: String,
    /// Only the EXACT ones.
    pub synonyms: Vec<String>,
    pub aspect: Option<Aspect>,
    pub alt_ids: Vec<Term>,
    pub parents: Vec<Term>,
    pub is_obsolete: bool,
}

#[derive(Default)]
pub(super) struct Obo {
    pub release: Option<String>,
    pub stanzas: Vec<Stanza>,
    /// Whether the file stops inside its last `[Term]`, which may then have lost lines.
    pub ends_in_term: bool,
}

enum Section {
    Header,
    Term,
    Other,
}

pub(super) fn parse(text: &str) -> Result<Obo, ParseError> {
    let mut obo = Obo::default();
    let mut section = Section::Header;
    for (number, line) in (1..).zip(text.lines().map(str::trim_ascii)) {
        if line.is_empty() || line.starts_with('!') {
            continue;
        }
        if let Some((kind, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            section = if kind == "Term" { Section::Term } else { Section::Other };
            if kind == "Term" {
                if obo.stanzas.len() == MAX_TERMS {
                    return Err(ParseError::at(
                        number,
                        format!("more than the limit of {MAX_TERMS} terms"),
                    ));
                }
                obo.stanzas.push(Stanza { line: number, ..Stanza::default() });
            }
            continue;
        }
        let Some((tag, value)) = line.split_once(':') else {
            return Err(ParseError::at(
                number,
                "expected \"tag: value\"; the file is cut off or is not OBO",
            ));
        };
        let value = value.trim_ascii_start();
        match (&section, obo.stanzas.last_mut()) {
            (Section::Header, _) if tag == "data-version" => obo.release = Some(plain_text(value)),
            (Section::Term, Some(stanza)) => {
                stanza.read(tag, value).map_err(|cause| ParseError::at(number, cause))?
            }
            _ => {}
        }
    }
    obo.ends_in_term = matches!(section, Section::Term);
    Ok(obo)
}

impl Stanza {
    fn read(&mut self, tag: &str, value: &str) -> Result<(), String> {
        // Qualifiers and comments follow the words that matter.
        let mut words = value.split([' ', '\t', '!', '{']).filter(|word| !word.is_empty());
        let mut word = || words.next().unwrap_or_default();
        let term = |id: &str| {
            Term::exact(id).ok_or_else(|| {
                format!(
                    "{:?} is not a GO ID; the file is cut off or is not the Gene Ontology",
                    start_of(id)
                )
            })
        };
        match tag {
            "id" if self.id.is_some() => return Err("a second id in one [Term]".to_owned()),
            "id" => self.id = Some(term(word())?),
            "name" => self.name = plain_text(value),
            "synonym" => self.synonyms.extend(exact_synonym(value)),
            "namespace" => {
                let unknown = || {
                    format!(
                        "unknown namespace {:?}; the file is cut off or is not the Gene Ontology",
                        start_of(value)
                    )
                };
                self.aspect = Some(Aspect::from_key(word()).ok_or_else(unknown)?);
            }
            "alt_id" => self.alt_ids.push(term(word())?),
            "is_a" => self.parents.push(term(word())?),
            "relationship" => match (word(), word()) {
                ("part_of", parent) => self.parents.push(term(parent)?),
                (_, "") => {
                    return Err("a relationship without a target; the file is cut off".to_owned());
                }
                _ => {}
            },
            "is_obsolete" => {
                self.is_obsolete = word().parse().map_err(|_| {
                    format!("is_obsolete is {:?}, not true or false", start_of(value))
                })?;
            }
            _ => {}
        }
        Ok(())
    }
}

/// A free-text value without its escapes, `{qualifiers}` and `! comment`.
fn plain_text(value: &str) -> String {
    if !value.contains(['\\', '!', '{']) {
        return value.to_owned();
    }
    let mut text = String::new();
    let mut chars = value.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => text.extend(chars.next().map(unescaped)),
            '!' => break,
            // Chemical names have braces too, but no `key=value` inside them.
            '{' if text.ends_with(' ')
                && chars
                    .as_str()
                    .split(['{', '}'])
                    .next()
                    .is_some_and(|inside| inside.contains('=')) =>
            {
                break;
            }
            _ => text.push(c),
        }
    }
    text.trim_ascii().to_owned()
}

/// The text of `"text" EXACT [references]`.
fn exact_synonym(value: &str) -> Option<String> {
    let (mut chars, mut text) = (value.strip_prefix('"')?.chars(), String::new());
    loop {
        match chars.next()? {
            '"' => break,
            '\\' => text.push(unescaped(chars.next()?)),
            c => text.push(c),
        }
    }
    (chars.as_str().split_ascii_whitespace().next() == Some("EXACT")).then_some(text)
}

fn unescaped(c: char) -> char {
    if "nWt".contains(c) { ' ' } else { c }
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('!', "\\!").replace('{', "\\{")
}

impl Ontology {
    /// OBO text that reads back as this ontology.
    pub fn to_obo(&self) -> String {
        let mut alt_ids = vec![Vec::new(); self.size()];
        for (&id, &node) in &self.ids {
            if id != self.id_of(node) {
                alt_ids[node as usize].push(id);
            }
        }
        let mut text = String::from("format-version: 1.2\n");
        let mut line = |line: std::fmt::Arguments| {
            writeln!(text, "{line}").expect("a String accepts any text")
        };
        if let Some(release) = &self.release {
            line(format_args!("data-version: {}", escape(release)));
        }
        for (node, (name, alt_ids)) in (0..).zip(self.names.iter().zip(&mut alt_ids)) {
            let id = self.id_of(node);
            line(format_args!(
                "[Term]\nid: {id}\nname: {}\nnamespace: {}",
                escape(name),
                self.aspect_of(node).key()
            ));
            for synonym in &self.synonyms[node as usize] {
                line(format_args!(
                    "synonym: \"{}\" EXACT []",
                    escape(synonym).replace('"', "\\\"")
                ));
            }
            alt_ids.sort();
            alt_ids.iter().for_each(|id| line(format_args!("alt_id: {id}")));
            for &parent in self.parents_of(node) {
                line(format_args!("is_a: {}", self.id_of(parent)));
            }
        }
        let mut obsolete: Vec<_> = self.obsolete_names.iter().collect();
        obsolete.sort();
        for (id, name) in obsolete {
            line(format_args!("[Term]\nid: {id}\nname: {}\nis_obsolete: true", escape(name)));
        }
        // A last stanza that is not a term shows that the last term is whole.
        line(format_args!("[Typedef]\nid: part_of"));
        text
    }
}

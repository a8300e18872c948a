//! Links OBO stanzas into a graph, and refuses one that is incomplete or cyclic.

use super::obo::{Obo, Stanza};
use super::{Node, NodeId, Ontology, ParseError};
use crate::term::Term;

/// Counted through each parent. GO has under a million, and a long chain would have its square.
const MAX_INHERITED: usize = 32_000_000;

pub(super) fn build(obo: Obo) -> Result<Ontology, ParseError> {
    let mut ontology = Ontology { release: obo.release, ..Ontology::default() };
    let unfinished_line = obo.stanzas.last().filter(|_| obo.ends_in_term).map(|stanza| stanza.line);
    let mut current = Vec::new();
    for mut stanza in obo.stanzas {
        let lacks = |tag| {
            ParseError::at(
                stanza.line,
                format!("this [Term] has no {tag}; the file may be cut off"),
            )
        };
        let id = stanza.id.ok_or_else(|| lacks("id"))?;
        if ontology.ids.contains_key(&id) || ontology.is_obsolete(id) {
            return Err(ParseError::at(stanza.line, format!("{id} is defined twice")));
        }
        let name = std::mem::take(&mut stanza.name);
        if stanza.is_obsolete {
            ontology.obsolete_names.insert(id, name);
            continue;
        }
        let aspect = stanza.aspect.ok_or_else(|| lacks("namespace"))?;
        ontology.ids.insert(id, ontology.nodes.len() as NodeId);
        ontology.nodes.push(Node { id, aspect, weight: 0.0, parents: 0..0, ancestors: 0..0 });
        ontology.names.push(name);
        ontology.synonyms.push(std::mem::take(&mut stanza.synonyms));
        current.push(stanza);
    }
    if current.is_empty() {
        return Err(ParseError::whole_file(
            "no [Term] stanza of a current term; this is not an OBO ontology",
        ));
    }
    add_alt_ids(&mut ontology, &current)?;
    add_parents(&mut ontology, &current)?;

    // Only a root has no parent, and a term's parents are its last lines.
    let (last, node) = (&current[current.len() - 1], &ontology.nodes[current.len() - 1]);
    let (id, root) = (node.id, node.aspect.root());
    if unfinished_line == Some(last.line)
        && last.parents.is_empty()
        && id != root
        && ontology.ids.contains_key(&root)
    {
        return Err(ParseError::at(
            last.line,
            format!("the last term, {id}, has no parent; the file is cut off"),
        ));
    }
    let order = parents_first(&ontology).map_err(|term| {
        ParseError::whole_file(format!("is_a and part_of form a cycle through {term}"))
    })?;
    add_ancestors(&mut ontology, &order)?;
    Ok(ontology)
}

fn add_alt_ids(ontology: &mut Ontology, stanzas: &[Stanza]) -> Result<(), ParseError> {
    for (node, stanza) in (0..).zip(stanzas) {
        for &alt_id in &stanza.alt_ids {
            if *ontology.ids.entry(alt_id).or_insert(node) != node {
                return Err(ParseError::at(
                    stanza.line,
                    format!("the alt_id {alt_id} also names another term"),
                ));
            }
            // A merged term may keep an obsolete stanza of its own; the merge is what counts.
            ontology.obsolete_names.remove(&alt_id);
        }
    }
    Ok(())
}

fn add_parents(ontology: &mut Ontology, stanzas: &[Stanza]) -> Result<(), ParseError> {
    let mut parents = Vec::new();
    for (node, stanza) in stanzas.iter().enumerate() {
        parents.clear();
        for &id in &stanza.parents {
            match ontology.ids.get(&id) {
                Some(&parent)
                    if ontology.nodes[parent as usize].aspect == ontology.nodes[node].aspect =>
                {
                    parents.push(parent);
                }
                None if !ontology.is_obsolete(id) => {
                    return Err(ParseError::at(
                        stanza.line,
                        format!("the parent {id} is not defined; the file may be cut off"),
                    ));
                }
                _ => {}
            }
        }
        ontology.nodes[node].parents = ontology.link(&parents);
    }
    Ok(())
}

/// Stored once, because each step of a walk through the graph has to wait for the one before.
fn add_ancestors(ontology: &mut Ontology, parents_first: &[NodeId]) -> Result<(), ParseError> {
    let (mut ancestors, mut merged) = (Vec::new(), 0);
    for &node in parents_first {
        ancestors.clear();
        for &parent in ontology.parents_of(node) {
            merged += 1 + ontology.ancestors_of(parent).len();
            if merged > MAX_INHERITED {
                return Err(ParseError::whole_file(format!(
                    "its terms inherit more than {MAX_INHERITED} ancestors in all, which is far \
                     deeper than any Gene Ontology"
                )));
            }
            ancestors.push(parent);
            ancestors.extend(ontology.ancestors_of(parent));
        }
        ancestors.sort_unstable();
        ancestors.dedup();
        ontology.nodes[node as usize].ancestors = ontology.link(&ancestors);
    }
    Ok(())
}

/// Every node, after its parents; or a term that is its own ancestor.
fn parents_first(ontology: &Ontology) -> Result<Vec<NodeId>, Term> {
    #[derive(Clone, Copy)]
    enum Visit {
        NotYet,
        OnPath,
        Done,
    }

    let mut visits = vec![Visit::NotYet; ontology.size()];
    let (mut path, mut order) = (Vec::new(), Vec::new());
    for start in 0..ontology.size() as NodeId {
        let mut next = Some(start);
        loop {
            if let Some(node) = next {
                match visits[node as usize] {
                    Visit::OnPath => return Err(ontology.id_of(node)),
                    Visit::NotYet => {
                        visits[node as usize] = Visit::OnPath;
                        path.push((node, ontology.parents_of(node).iter()));
                    }
                    Visit::Done => {}
                }
            }
            let Some((node, parents)) = path.last_mut() else { break };
            next = parents.next().copied();
            if next.is_none() {
                visits[*node as usize] = Visit::Done;
                order.push(*node);
                path.pop();
            }
        }
    }
    Ok(order)
}

//! Lists of IDs as models nearly always write them, read without a JSON parser.

use crate::term::Term;

/// Reads a JSON array of at most `limit` plainly written exact IDs, and returns them with the
/// array's length in bytes. Anything else is left to the JSON parser.
///
/// Such arrays are most of a reply, and fixed-width items need no search for their end.
pub(super) fn read_plain_list(json: &[u8], limit: usize) -> Option<(Vec<Term>, usize)> {
    fn skip_space(mut bytes: &[u8]) -> &[u8] {
        while let [b' ' | b'\t' | b'\r' | b'\n', rest @ ..] = bytes {
            bytes = rest;
        }
        bytes
    }

    let mut rest = skip_space(json.strip_prefix(b"[")?);
    if let [b']', after @ ..] = rest {
        return Some((Vec::new(), json.len() - after.len()));
    }
    let mut terms = Vec::with_capacity(64);
    while terms.len() < limit {
        // The spacing of `json.dumps` has a loop of its own, which halves the cost of an item.
        let (items, _) = rest.as_chunks();
        let before = terms.len();
        terms.extend(items.iter().take(limit - before - 1).map_while(item_and_separator));
        rest = skip_space(&rest[size_of_val(&items[..terms.len() - before])..]);

        let ([b'"', id @ .., b'"'], after) = rest.split_first_chunk::<12>()? else { return None };
        terms.push(Term::from_id(id)?);
        rest = match skip_space(after) {
            [b',', after @ ..] => skip_space(after),
            [b']', after @ ..] => return Some((terms, json.len() - after.len())),
            _ => return None,
        };
    }
    None
}

#[inline]
fn item_and_separator(item: &[u8; 14]) -> Option<Term> {
    let [_, id @ .., _, _, _] = item;
    let is_plain = item.starts_with(b"\"GO:") && item.ends_with(b"\", ");
    if is_plain { Term::from_digits(id) } else { None }
}

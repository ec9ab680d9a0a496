//! Expands `(ADD(Q|L) x y) => (LEA(Q|L)1 x y)` into one rule per alternative.

use std::ops::Range;

pub(super) fn expand(rule: &str) -> Result<Vec<String>, String> {
    let groups = groups(rule);
    let choices = |group: &Range<usize>| rule[group.start + 1..group.end - 1].split('|');
    let count = groups.first().map_or(1, |group| choices(group).count());
    if let Some(odd) = groups.iter().find(|group| choices(group).count() != count) {
        return Err(format!("`{}` does not have {count} alternatives like the first group", &rule[odd.clone()]));
    }
    let instance = |index| {
        let mut text = rule.to_owned();
        for group in groups.iter().rev() {
            text.replace_range(group.clone(), choices(group).nth(index).unwrap_or_default());
        }
        text
    };
    Ok((0..count).map(instance).collect())
}

/// Finds each `(a|b)`, except in Go code, where it is a bitwise or.
fn groups(rule: &str) -> Vec<Range<usize>> {
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_');
    let group = |(start, _)| {
        let (before, after): (&str, &str) = rule.split_at(start);
        let inner = &after[1..after.find(')')?];
        let in_code = before.rfind('[') > before.rfind(']') || before.contains("&&") && after.contains("=>");
        (inner.contains('|') && inner.split('|').all(is_word) && !in_code).then(|| start..start + inner.len() + 2)
    };
    rule.match_indices('(').filter_map(group).collect()
}

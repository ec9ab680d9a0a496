//! Describes each op of a program in the words that a record's conditions use.

use itertools::Itertools;
use lockstep_ir::{Attribute, Function, Op, Program, Region, Type, Value};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// All that is true of one op.
pub type Facts = BTreeSet<String>;

/// Later operands and results repeat the earlier ones.
const MAX_POSITIONS: usize = 6;

/// A constant with more integers than this is data, and no list of axes or sizes.
const MAX_LIST: usize = 16;

/// The facts of each op of a program. They are slow to work out, and so are given as they are asked for.
pub fn facts(program: &Program) -> impl Iterator<Item = Facts> {
    program.functions.iter().flat_map(|function| {
        let scope = Scope::new(function);
        let mut ops = Vec::new();
        list(&function.body, function.private, &mut ops);
        ops.into_iter().map(move |(op, is_nested)| {
            let mut facts = scope.of(op);
            facts.extend(is_nested.then(|| "nested".into()));
            facts
        })
    })
}

fn list<'a>(region: &'a Region, is_nested: bool, all: &mut Vec<(&'a Op, bool)>) {
    for op in region.statements() {
        all.push((op, is_nested));
        op.regions.iter().for_each(|region| list(region, true, all));
    }
    // A function may do no more than return a type that the compiler lacks.
    all.extend(region.ops.last().filter(|_| !is_nested).map(|terminator| (terminator, false)));
}

struct Scope<'a> {
    function: &'a Function,
    /// The op that makes each value.
    makers: Vec<Option<&'a Op>>,
    /// The values that depend on no argument.
    folded: FxHashSet<Value>,
    used: FxHashSet<Value>,
}

impl<'a> Scope<'a> {
    fn new(function: &'a Function) -> Scope<'a> {
        let mut makers = vec![None; function.types.len()];
        let mut folded = FxHashSet::default();
        for op in function.body.walk() {
            op.results.iter().for_each(|result| makers[result.index()] = Some(op));
            if op.regions.is_empty() && op.operands.iter().all(|operand| folded.contains(operand)) {
                folded.extend(op.results.iter().copied());
            }
        }
        let used = function.body.walk().flat_map(|op| op.operands.iter().copied()).collect();
        Scope { function, makers, folded, used }
    }

    fn of(&self, op: &Op) -> Facts {
        let dialect = name(op).split('.').take(1).join("");
        let counts = [format!("operands={}", op.operands.len()), format!("results={}", op.results.len())];
        let mut facts: Facts = [name(op), format!("dialect={dialect}")].into_iter().chain(counts).collect();
        for (side, values) in [("in", &op.operands), ("out", &op.results)] {
            for (position, &value) in values.iter().enumerate() {
                let own = of_type(&self.function[value]);
                let place = format!("{side}{position}");
                if position < MAX_POSITIONS {
                    facts.extend(own.iter().map(|fact| format!("{place}:{fact}")));
                    facts.extend(self.of_operand(value, &place).into_iter().filter(|_| side == "in"));
                }
                facts.extend(own);
            }
        }
        let operands = self.function.types_of(&op.operands);
        let signs = [
            ("broadcast", !operands.clone().map(Type::shape).all_equal()),
            ("rescaled", !operands.chain(self.function.types_of(&op.results)).flat_map(Type::quantization).all_equal()),
            ("folded", op.operands.iter().all(|operand| self.folded.contains(operand)) && !op.operands.is_empty()),
            ("unused", !op.results.iter().any(|result| self.used.contains(result)) && !op.results.is_empty()),
        ];
        facts.extend(signs.into_iter().filter(|(_, holds)| *holds).map(|(sign, _)| sign.into()));
        facts.extend(op.regions.iter().flat_map(Region::statements).map(|inner| format!("body={}", name(inner))));
        if op.as_any_constant().is_none() {
            facts.extend(op.attributes.0.iter().flat_map(|(name, value)| of_attribute(name, value)));
        }
        facts
    }

    fn of_operand(&self, value: Value, place: &str) -> Vec<String> {
        let maker = self.makers[value.index()];
        let list = maker.and_then(Op::as_any_constant).filter(|it| it.ty.count() <= MAX_LIST);
        let list = list.and_then(|it| Attribute::Literal(it.clone()).to_integers());
        let mut facts = list.map(|list| of_integers(place, &list)).unwrap_or_default();
        facts.push(format!("{place}:{}", if self.folded.contains(&value) { "constant" } else { "variable" }));
        facts
    }
}

/// `mhlo` reaches the compilers as `stablehlo`.
fn name(op: &Op) -> String {
    op.name.replace("mhlo.", "stablehlo.")
}

fn of_type(ty: &Type) -> Vec<String> {
    match ty {
        Type::Tuple(_) => return vec!["tuple".into()],
        Type::Opaque(text) => return vec![text.split_whitespace().join("").split('<').take(2).join("<")],
        _ if !ty.is_tensor() => return vec![ty.to_string()],
        _ => {}
    }
    let quantization = ty.quantization();
    let sizes = ty.sizes();
    let mut facts = vec![format!("{}{}", if quantization.is_some() { "q" } else { "" }, ty.element())];
    let signs = [
        ("per-axis", quantization.is_some_and(|it| it.axis.is_some())),
        ("dynamic", matches!(ty, Type::Dynamic(_))),
        ("empty", ty.count() == 0),
    ];
    facts.extend(signs.into_iter().filter(|(_, holds)| *holds).map(|(sign, _)| sign.into()));
    if let Some(rank) = sizes.map(|sizes| sizes.len()) {
        facts.extend((0..rank).map(|less| format!("rank>{less}")).chain([format!("rank={rank}")]));
    }
    facts
}

fn of_attribute(name: &str, value: &Attribute) -> Vec<String> {
    if let Some(list) = value.to_integers() {
        return of_integers(name, &list);
    }
    if let Some(fields) = value.fields().filter(|fields| !fields.0.is_empty()) {
        return fields.0.iter().flat_map(|(field, value)| of_attribute(field, value)).collect();
    }
    let text = match value {
        Attribute::Dialect(text) if text.contains('[') => text.clone(),
        Attribute::Type(ty) => of_type(ty).swap_remove(0),
        _ => value.keyword().map_or_else(|| value.to_string(), String::from),
    };
    vec![format!("{name}={}", text.replace("#mhlo", "#stablehlo").split_whitespace().join(""))]
}

/// A comparison holds if it does for any of the numbers.
fn of_integers(name: &str, list: &[i64]) -> Vec<String> {
    let signs = [
        ("<0", list.iter().any(|&it| it < 0)),
        ("=0", list.iter().all(|&it| it == 0)),
        (">0", list.iter().any(|&it| it > 0)),
        (">1", list.iter().any(|&it| it > 1)),
        (":unequal", !list.iter().all_equal()),
        (":unsorted", !list.is_sorted()),
        (":several", list.len() > 1),
        (":none", list.is_empty()),
    ];
    let value = list.iter().exactly_one().ok().map(|value| format!("{name}={value}"));
    signs.into_iter().filter(|(_, holds)| *holds).map(|(sign, _)| format!("{name}{sign}")).chain(value).collect()
}

//! Each program gets its own few types, ops and weights (swarm testing). A rule that needs three particular ops together
//! fires far more often in a program that has only five to choose from.

use crate::choose::Choose;
use crate::vocabulary::{Form, Vocabulary, is_auxiliary};
use itertools::Itertools;
use lockstep_interp::Ops;
use lockstep_ir::{Element, Type};

/// The ops that most rewrite rules are about.
const COMMON: [&str; 22] = [
    "arith.addi",
    "arith.subi",
    "arith.muli",
    "arith.andi",
    "arith.ori",
    "arith.xori",
    "arith.shli",
    "arith.shrui",
    "arith.shrsi",
    "lockstep.shl",
    "lockstep.shr_u",
    "lockstep.shr_s",
    "lockstep.neg",
    "lockstep.not",
    "arith.cmpi",
    "arith.select",
    "arith.extsi",
    "arith.extui",
    "arith.trunci",
    "arith.addf",
    "arith.subf",
    "arith.mulf",
];

/// The ops that come next, since compilers replace them by cheaper ones.
const DIVISIONS: [&str; 9] = [
    "arith.divsi",
    "arith.divui",
    "arith.remsi",
    "arith.remui",
    "arith.divf",
    "arith.remf",
    "complex.div",
    "lockstep.div_wide",
    "lockstep.remainder",
];

pub struct Swarm<'v> {
    /// The first is the main one.
    pub types: Vec<Type>,
    /// For each chosen op, its forms on those types.
    pub ops: Vec<Vec<&'v Form>>,
    /// How often an operand is a constant.
    pub constant_percent: usize,
    /// How often an operand is the one before it again.
    pub repeat_percent: usize,
}

impl<'v> Swarm<'v> {
    pub fn new(vocabulary: &'v Vocabulary, source: &mut impl Choose) -> Swarm<'v> {
        let types = choose_types(vocabulary, source);
        let fits = |ty: &Type| {
            types.contains(ty) || is_auxiliary(ty) && (ty.is_scalar() || types.iter().any(|t| t.shape() == ty.shape()))
        };
        let is_usable = |form: &&Form| form.types().all(fits) && !form.results.contains(&Type::INDEX);
        let usable = vocabulary.forms_on(fits).filter(is_usable).collect_vec();
        let all = usable.chunk_by(|a, b| a.name == b.name).collect_vec();

        let (common, rare) = *source.pick(&[(50, 8), (25, 4), (25, 0), (80, 15), (15, 15), (50, 50)]);
        // A budget blurs all that is computed from it, so library functions stay out of most programs.
        let approximates = source.one_in(4);
        let chance = |name| match name {
            _ if COMMON.contains(&name) => common,
            _ if Ops::facts(name).is_approximate && !approximates => 0,
            _ if DIVISIONS.contains(&name) => rare + 10,
            _ => rare,
        };
        let mut ops =
            all.iter().filter(|forms| source.percent(chance(forms[0].name))).map(|it| it.to_vec()).collect_vec();
        while ops.len() < 2 {
            ops.push(source.pick(&all).to_vec());
        }
        Swarm {
            types,
            ops,
            constant_percent: *source.pick(&[30, 10, 50, 70]),
            repeat_percent: *source.pick(&[5, 15, 35]),
        }
    }
}

fn choose_types(Vocabulary { types: all, novel, .. }: &Vocabulary, source: &mut impl Choose) -> Vec<Type> {
    let weight = |ty: &Type| match (ty.is_vector(), ty.element()) {
        (false, Element::Int(32 | 64)) => 12,
        (false, Element::Int(8 | 16)) => 6,
        (false, Element::Float(_)) => 4,
        (false, Element::Complex(_)) => 1,
        _ => 3,
    };
    let mains = if novel.is_empty() { all } else { novel };
    let main = (*source.weighted(&mains.iter().map(|ty| (weight(ty), ty)).collect_vec())).clone();
    let similarity = |ty: &Type| match (main.is_vector(), ty.is_vector()) {
        (false, true) => 0,
        (true, true) if novel.is_empty() => 4,
        (true, true) => 16,
        _ if ty.element().is_int() == main.element().is_int() => 3,
        _ => 1,
    };
    let others = all.iter().map(|ty| (weight(ty) * similarity(ty), ty)).collect_vec();
    let mut types = vec![main.clone(), main.scalar()];
    types.extend((0..source.below(3)).map(|_| (*source.weighted(&others)).clone()).collect_vec());
    types.into_iter().unique().collect()
}

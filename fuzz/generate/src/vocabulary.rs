//! The ops and types that programs for one compiler are made of.
//!
//! Nothing is listed by hand. Each op of the reference is tried on each common shape of signature, and kept where its
//! type rule holds and the compiler can express it. A new op is generated as soon as it is defined.

use crate::choose::Choose;
use crate::palette::{Palette, big_number_signatures};
use itertools::Itertools;
use lockstep_interp::contract::LongShift;
use lockstep_interp::{Contract, Ops};
use lockstep_ir::syntax::predicates;
use lockstep_ir::{Attribute, Attributes, Builder, Element, Function, Literal, Op, Program, Type, has_types};
use rustc_hash::{FxHashMap, FxHashSet};

/// An op with particular types.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Form {
    pub name: &'static str,
    pub operands: Vec<Type>,
    pub results: Vec<Type>,
}

impl Form {
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.operands.iter().chain(&self.results)
    }

    pub fn is_comparison(&self) -> bool {
        !predicates(self.name).is_empty()
    }

    /// Whether the operand at this position says how far to shift.
    pub fn is_count(&self, position: usize) -> bool {
        position == 1 && Ops::facts(self.name).takes_count
    }

    /// Whether the operand at this position traps when it is zero.
    pub fn is_divisor(&self, position: usize) -> bool {
        position + 1 == self.operands.len() && Ops::facts(self.name).is_division
    }

    pub fn attributes(&self, source: &mut impl Choose) -> Attributes {
        let widest = self.types().max_by_key(|ty| ty.count()).expect("an op has a type");
        attributes(self.name, widest, source)
    }

    /// The attributes of a comparison, for each predicate; none for another op.
    pub fn predicates(&self) -> Vec<Attributes> {
        (0..predicates(self.name).len())
            .map(|number| Attributes::of("predicate", Attribute::int(number as i64)))
            .collect()
    }

    /// A function that is just this op. With `constants`, it is the op once for each, as its last operand.
    pub fn alone(&self, attributes: &Attributes, constants: &[u128]) -> Program {
        let mut b = Builder::default();
        let (free, bound) = self.operands.split_at(self.operands.len() - usize::from(!constants.is_empty()));
        let parameters = free.iter().map(|ty| b.parameter(ty.clone())).collect_vec();
        let apply = |position| {
            let constant = constants.get(position).map(|&bits| b.constant(Literal::splat(&bound[0], bits)));
            let op = Op::new(self.name, &[&parameters[..], constant.as_slice()].concat(), &[]);
            b.add(Op { attributes: attributes.clone(), ..op }, &self.results)
        };
        let results = (0..constants.len().max(1)).flat_map(apply).collect_vec();
        Program { functions: vec![b.finish("main", &results)], ..Program::default() }
    }
}

fn attributes(name: &str, vector: &Type, source: &mut impl Choose) -> Attributes {
    const OF_INTEGERS: &[&str] = &["add", "mul", "and", "or", "xor", "minsi", "minui", "maxsi", "maxui"];
    const OF_FLOATS: &[&str] = &["add", "mul", "minnumf", "maxnumf", "minimumf", "maximumf"];
    let lanes = vector.count();
    match name {
        "vector.reduction" => {
            let kind = source.pick(if vector.element().is_float() { OF_FLOATS } else { OF_INTEGERS });
            Attributes::of("kind", Attribute::Dialect(format!("#vector.kind<{kind}>")))
        }
        "arith.cmpi" | "arith.cmpf" => {
            Attributes::of("predicate", Attribute::int(source.below(predicates(name).len()) as i64))
        }
        "vector.extract" | "vector.insert" => {
            Attributes::of("static_position", Attribute::Integers(vec![source.below(lanes) as i64]))
        }
        "vector.shuffle" => Attributes::of("mask", Attribute::Integers(shuffle_mask(source, lanes))),
        "lockstep.shl" | "lockstep.shr_s" | "lockstep.shr_u" if source.one_in(6) => {
            Attributes::of("signed_count", Attribute::Unit)
        }
        _ => Attributes::default(),
    }
}

/// Back ends have an instruction for many regular patterns, on lanes of every size.
fn shuffle_mask(source: &mut impl Choose, lanes: usize) -> Vec<i64> {
    let group = 1 << source.below(lanes.ilog2().min(lanes.trailing_zeros() + 1) as usize);
    let groups = lanes / group;
    let pattern = source.below(7);
    let start = source.below(2 * lanes / group);
    let random = (0..groups).map(|_| source.below(2 * groups)).collect_vec();
    let source_of = |at: usize| match pattern {
        0 => start,
        1 => start % groups + at,
        2 => at / 2 + at % 2 * groups + start % 2 * groups / 2,
        3 => 2 * at + start % 2,
        4 => at ^ start,
        5 => at + random[at] % 2 * groups,
        _ => random[at],
    };
    // A pattern may take the operands in either order, or one of them twice.
    let operands = *source.pick(&[[0, 1], [1, 0], [0, 0], [1, 1], [0, 1]]);
    let from = |lane: usize| (source_of(lane / group) * group + lane % group) % (2 * lanes);
    (0..lanes).map(from).map(|from| (operands[from / lanes] * lanes + from % lanes) as i64).collect()
}

/// All that may be generated for one compiler.
#[derive(Default)]
pub struct Vocabulary {
    pub(crate) forms: Vec<Form>,
    /// The ops on big numbers, which are only ever tested alone.
    pub(crate) big_forms: Vec<Form>,
    /// The types that some form has, without truth values and `index`.
    pub(crate) types: Vec<Type>,
    /// Those of them that the common palette does not have.
    pub(crate) novel: Vec<Type>,
    known: FxHashSet<(&'static str, Vec<Type>)>,
    /// The positions of the forms, by the type of their first operand.
    by_operand: FxHashMap<Type, Vec<usize>>,
    /// One for each other palette that the compiler has.
    pub(crate) others: Vec<Vocabulary>,
    /// The compiler's contract, if programs can have poison under it.
    pub(crate) poison: Option<&'static Contract>,
    /// Whether a shift by the width or more has no one result under that contract.
    pub(crate) loses_long_shifts: bool,
}

impl Vocabulary {
    /// That of the common types. `can_express` is asked about a one-op program for each op and type.
    pub fn new(can_express: impl Fn(&Program) -> bool) -> Vocabulary {
        let big_forms = forms(&big_number_signatures(), &can_express, |name| Ops::facts(name).is_big_number);
        Vocabulary { big_forms, ..Vocabulary::of(&Palette::common(), &can_express) }
    }

    /// That of every type that a compiler has, with the flags that its contract gives a meaning.
    pub fn whole(can_express: impl Fn(&Program) -> bool, contract: &'static Contract) -> Vocabulary {
        let can_add = |ty: &Type| {
            let name = if ty.element().is_float() { "arith.addf" } else { "arith.addi" };
            let sum = Form { name, operands: vec![ty.clone(); 2], results: vec![ty.clone()] };
            can_express(&sum.alone(&Attributes::default(), &[]))
        };
        let palettes = Palette::others().into_iter().filter_map(|palette| palette.restricted(can_add));
        let others = palettes.map(|palette| Vocabulary::of(&palette, &can_express).under(contract)).collect();
        Vocabulary { others, ..Vocabulary::new(&can_express).under(contract) }
    }

    /// The same ops, for programs that mostly keep clear of what a contract leaves open.
    pub fn under(self, contract: &'static Contract) -> Vocabulary {
        let poison = contract.has_undefined_behaviour().then_some(contract);
        let loses_long_shifts = matches!(contract.long_shift, LongShift::Open | LongShift::Poison);
        Vocabulary { poison, loses_long_shifts, ..self }
    }

    /// The constant count that a random program gives an op in place of this one. A long shift by a constant would be
    /// lost on every row, together with all that is computed from it.
    pub(crate) fn constant_count(&self, op: &str, count: u128, shifted: &Type) -> u128 {
        let is_lost = self.loses_long_shifts && Ops::facts(op).is_shift;
        if is_lost { count % u128::from(shifted.element().width()) } else { count }
    }

    fn of(palette: &Palette, can_express: &dyn Fn(&Program) -> bool) -> Vocabulary {
        let forms = forms(&palette.signatures(), can_express, |name| !Ops::facts(name).is_big_number);
        let types = forms.iter().flat_map(Form::types).filter(|ty| !is_auxiliary(ty)).unique().cloned().collect_vec();
        let novel = types.iter().filter(|ty| palette.novel.contains(ty)).cloned().collect();
        let known = forms.iter().map(|form| (form.name, form.types().cloned().collect())).collect();
        let by_operand =
            forms.iter().map(|form| form.operands[0].clone()).zip(0..).into_group_map().into_iter().collect();
        Vocabulary { forms, types, novel, known, by_operand, ..Vocabulary::default() }
    }

    /// The forms whose first operand has a type that passes a test, in their order.
    pub(crate) fn forms_on(&self, is_wanted: impl Fn(&Type) -> bool) -> impl Iterator<Item = &Form> {
        let positions = self.by_operand.iter().filter(|(ty, _)| is_wanted(ty)).map(|(_, positions)| positions);
        positions.kmerge().map(|&at| &self.forms[at])
    }

    /// The vocabulary of one program. Half of them keep to the common types.
    pub(crate) fn choose(&self, source: &mut impl Choose) -> &Vocabulary {
        if self.others.is_empty() || !source.one_in(2) { self } else { source.pick(&self.others) }
    }

    /// The first that has all types of a program.
    pub(crate) fn covering(&self, program: &Program) -> &Vocabulary {
        let used = program.entry().types.iter().filter(|ty| !is_auxiliary(ty) && !ty.is_memory());
        let covers = |it: &&Vocabulary| used.clone().all(|ty| it.types.contains(ty));
        [self].into_iter().chain(&self.others).find(covers).unwrap_or(self)
    }

    /// Whether an op that was put together by other means is among the forms.
    pub(crate) fn has(&self, function: &Function, op: &Op) -> bool {
        let types = function.types_of(&op.operands).chain(function.types_of(&op.results)).cloned().collect();
        let known: &FxHashSet<(&str, Vec<Type>)> = &self.known;
        op.as_constant().is_some_and(|value| is_auxiliary(&value.ty) || self.types.contains(&value.ty))
            || known.contains(&(&op.name, types))
    }
}

/// Types that serve others, and are never what a program is about.
pub fn is_auxiliary(ty: &Type) -> bool {
    matches!(ty.element(), Element::BOOL | Element::Index)
}

/// An op's operands and results.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature<'a> {
    pub operands: Vec<&'a Type>,
    pub results: Vec<&'a Type>,
}

/// Each op that is wanted, on each of the signatures that its type rule and the compiler take.
fn forms(signatures: &[Signature], can_express: &dyn Fn(&Program) -> bool, is_wanted: fn(&str) -> bool) -> Vec<Form> {
    const DIALECTS: [&str; 5] = ["arith.", "math.", "complex.", "vector.", "lockstep."];
    let source = &mut arbitrary::Unstructured::new(&[]);
    let owned = |types: &[&Type]| types.iter().copied().cloned().collect();
    let mut forms = Vec::new();
    for name in Ops::names().filter(|name| DIALECTS.iter().any(|it| name.starts_with(it)) && is_wanted(name)) {
        for Signature { operands, results } in signatures {
            let op = Op { attributes: attributes(name, operands[0], source), ..Op::new(name, &[], &[]) };
            if has_types(&op, operands, results, &Ops) {
                let form = Form { name, operands: owned(operands), results: owned(results) };
                let can_express = |attributes| can_express(&form.alone(attributes, &[]));
                let is_whole = form.predicates().iter().chain([&op.attributes]).all(can_express);
                forms.extend(is_whole.then_some(form));
            }
        }
    }
    forms
}

//! Programs: functions made of ops, which may hold regions of further ops.

use crate::{Attribute, Attributes, Literal, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Index;

/// The name of an op or of an attribute.
pub type Name = Cow<'static, str>;

/// An SSA value of one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Value(pub u32);

impl Value {
    /// The value's position in tables that hold something for every value of its function.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One operation.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Op {
    /// The name with its dialect, such as `arith.addi`.
    pub name: Name,
    /// The values it reads.
    pub operands: SmallVec<[Value; 4]>,
    /// The values it defines.
    pub results: SmallVec<[Value; 4]>,
    /// Its constant parts.
    pub attributes: Attributes,
    /// The code it contains.
    pub regions: Vec<Region>,
    /// Where it was written; 0 if it was generated.
    pub line: u32,
}

impl Op {
    /// The attributes that may name a function by a plain string.
    pub const CALLEES: [&str; 2] = ["callee", "session_init_function"];

    /// An op without attributes or regions.
    pub fn new(name: impl Into<Name>, operands: &[Value], results: &[Value]) -> Op {
        Op {
            name: name.into(),
            operands: operands.into(),
            results: results.into(),
            attributes: Attributes::default(),
            regions: Vec::new(),
            line: 0,
        }
    }

    /// An `arith.constant`.
    pub fn constant(result: Value, literal: Literal) -> Op {
        let attributes = Attributes::of("value", Attribute::Literal(literal));
        Op { attributes, ..Op::new("arith.constant", &[], &[result]) }
    }

    /// The name of its dialect, such as `arith`.
    pub fn dialect(&self) -> &str {
        self.name.split_once('.').map_or("", |(dialect, _)| dialect)
    }

    /// The value of an `arith.constant`.
    pub fn as_constant(&self) -> Option<&Literal> {
        if self.name == "arith.constant" { self.attributes.literal("value") } else { None }
    }

    /// The name of the function that this op calls.
    pub fn callee(&self) -> Option<&str> {
        self.attributes.text("callee")
    }

    /// The value of a constant of any dialect.
    pub fn as_any_constant(&self) -> Option<&Literal> {
        let is_constant = self.operands.is_empty()
            && ["constant", "Const", "_const", "_qconst"].iter().any(|end| self.name.ends_with(end));
        if is_constant { self.attributes.literal("value") } else { None }
    }

    /// Its operands, and then the values from outside that its regions read.
    pub fn reads(&self) -> impl Iterator<Item = Value> {
        let inner = || self.regions.iter().flat_map(Region::walk);
        let regions = inner().chain([self]).flat_map(|op| &op.regions);
        let own = regions.flat_map(|region| &region.arguments).chain(inner().flat_map(|op| &op.results));
        let own: FxHashSet<Value> = own.copied().collect();
        let captured = inner().flat_map(|op| &op.operands).filter(move |value| !own.contains(value));
        self.operands.iter().chain(captured).copied()
    }

    /// The name of every function that the op's attributes mention.
    pub fn symbols(&self) -> Vec<&str> {
        let mut pending: Vec<_> = self.attributes.0.iter().map(|(_, value)| value).collect();
        let mut names = Vec::new();
        while let Some(attribute) = pending.pop() {
            match attribute {
                Attribute::Symbol(name) => names.push(name.as_str()),
                Attribute::Array(items) => pending.extend(items),
                _ => {}
            }
        }
        names.extend(Op::CALLEES.into_iter().filter_map(|name| self.attributes.text(name)));
        names
    }
}

/// A sequence of ops with arguments. The last op is the terminator, which hands values to the enclosing op.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Region {
    /// The values defined on entry.
    pub arguments: Vec<Value>,
    /// The ops, in order.
    pub ops: Vec<Op>,
}

impl Region {
    /// The ops before the terminator.
    pub fn statements(&self) -> &[Op] {
        self.ops.split_last().map_or(&[], |(_, statements)| statements)
    }

    /// The operands of the terminator.
    pub fn yielded(&self) -> &[Value] {
        self.ops.last().map_or(&[], |terminator| &terminator.operands)
    }

    /// Every op at any depth, each before those it contains.
    pub fn walk(&self) -> impl Iterator<Item = &Op> {
        let mut pending = vec![self.ops.iter()];
        std::iter::from_fn(move || {
            loop {
                let Some(op) = pending.last_mut()?.next() else {
                    pending.pop();
                    continue;
                };
                pending.extend(op.regions.iter().rev().map(|region| region.ops.iter()));
                return Some(op);
            }
        })
    }

    /// Calls `visit` on every op, in the order of [`walk`](Self::walk).
    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Op)) {
        for op in &mut self.ops {
            visit(op);
            op.regions.iter_mut().for_each(|region| region.walk_mut(visit));
        }
    }
}

/// A function. Indexing it by a [`Value`] gives the value's type.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Function {
    /// The name, without `@`.
    pub name: String,
    /// Whether only other functions call it.
    pub private: bool,
    /// The parameters and the code.
    pub body: Region,
    /// What it returns.
    pub results: Vec<Type>,
    /// The type of every value.
    pub types: Vec<Type>,
    /// Where it was written; 0 if it was generated.
    pub line: u32,
    /// Its attributes, which have no meaning at run time.
    pub attributes: Attributes,
    /// Those of each parameter; empty if none has any.
    pub parameter_attributes: Vec<Attributes>,
    /// Those of each result; empty if none has any.
    pub result_attributes: Vec<Attributes>,
    /// Set if only the signature could be read. The body then has no ops.
    pub unread: Option<Unread>,
}

/// Why a function's code could not be read, though it may well be valid.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Unread {
    /// The line that is to blame.
    pub line: u32,
    /// The cause.
    pub reason: String,
    /// The whole function as it was written.
    pub text: String,
}

impl Function {
    /// Makes a value for an op or a region to define.
    pub fn new_value(&mut self, ty: Type) -> Value {
        self.types.push(ty);
        Value(self.types.len() as u32 - 1)
    }

    /// The types of some values.
    pub fn types_of(&self, values: &[Value]) -> impl ExactSizeIterator<Item = &Type> + Clone {
        values.iter().map(|&value| &self[value])
    }

    /// The types of the parameters.
    pub fn parameters(&self) -> impl ExactSizeIterator<Item = &Type> + Clone {
        self.types_of(&self.body.arguments)
    }

    /// How many times each value is an operand, by its [index](Value::index).
    pub fn use_counts(&self) -> Vec<usize> {
        self.uses_by(self.body.walk())
    }

    pub(crate) fn uses_by<'a>(&self, ops: impl Iterator<Item = &'a Op>) -> Vec<usize> {
        let mut counts = vec![0; self.types.len()];
        ops.flat_map(|op| &op.operands).for_each(|value| counts[value.index()] += 1);
        counts
    }
}

impl Index<Value> for Function {
    type Output = Type;

    #[inline]
    fn index(&self, value: Value) -> &Type {
        &self.types[value.index()]
    }
}

/// One or more functions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Program {
    /// The functions, in the order written.
    pub functions: Vec<Function>,
    /// The attributes of the module around them.
    pub attributes: Attributes,
    /// The definitions of aliases, as written, when an [unread](Function::unread) function may need them.
    pub aliases: Vec<String>,
}

impl Program {
    /// The position of the function that runs: a public `main`, or else the first public one, or else the first.
    pub fn entry_index(&self) -> usize {
        let rank = |&index: &usize| (self.functions[index].private, self.functions[index].name != "main");
        (0..self.functions.len()).min_by_key(rank).unwrap_or(0)
    }

    /// The function that runs.
    pub fn entry(&self) -> &Function {
        &self.functions[self.entry_index()]
    }

    /// The position of each function, by name.
    pub fn symbols(&self) -> FxHashMap<&str, usize> {
        self.functions.iter().enumerate().map(|(index, function)| (function.name.as_str(), index)).collect()
    }

    /// Every op of every function.
    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.functions.iter().flat_map(|function| function.body.walk())
    }

    /// How many ops do something: constants and terminators do not count.
    pub fn size(&self) -> usize {
        let terminators = self.functions.iter().filter(|function| function.unread.is_none()).count()
            + self.ops().map(|op| op.regions.len()).sum::<usize>();
        self.ops().filter(|op| op.as_any_constant().is_none()).count().saturating_sub(terminators)
    }

    /// Adds the position of a function, and those of all that it calls, to the ones that have been reached.
    pub fn reach(&self, symbols: &FxHashMap<&str, usize>, function: usize, reached: &mut HashSet<usize>) {
        let mut pending = vec![function];
        while let Some(index) = pending.pop() {
            if reached.insert(index) {
                let names = self.functions[index].body.walk().flat_map(Op::symbols);
                pending.extend(names.filter_map(|name| symbols.get(name)));
            }
        }
    }

    /// The function at `entry`, as the only public one, and all that it calls.
    pub fn rooted_at(&self, entry: usize) -> Program {
        self.rooted_with(&self.symbols(), entry)
    }

    /// [`rooted_at`](Self::rooted_at), for a caller that has the [`symbols`](Self::symbols) already.
    pub fn rooted_with(&self, symbols: &FxHashMap<&str, usize>, entry: usize) -> Program {
        let mut reached = HashSet::new();
        self.reach(symbols, entry, &mut reached);
        let keep = |index: usize| Function { private: index != entry, ..self.functions[index].clone() };
        let functions: Vec<_> = itertools::sorted(reached).map(keep).collect();
        let aliases =
            if functions.iter().any(|function| function.unread.is_some()) { self.aliases.clone() } else { Vec::new() };
        Program { functions, attributes: self.attributes.clone(), aliases }
    }
}

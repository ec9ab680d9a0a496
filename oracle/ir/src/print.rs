//! Programs as MLIR text.

use crate::attribute::{Identifier, Quoted};
use crate::{Attributes, Dialects, Function, Op, Program, Region, Type, Value};
use itertools::Itertools;
use std::fmt::{Display, Write};

impl Program {
    /// The program as MLIR. Values are numbered afresh, so equal programs give equal text.
    pub fn to_mlir(&self, dialects: &dyn Dialects) -> String {
        let print = |function: &Function| {
            let names = vec![None; function.types.len()];
            let mut printer = Printer { dialects, function, names, named: 0, depth: 0, text: String::new() };
            printer.whole_function();
            printer.text
        };
        let aliases: String = self.aliases.iter().map(|definition| definition.replace('\r', "") + "\n").collect();
        let functions: String = self.functions.iter().map(print).collect();
        match self.attributes.0.is_empty() {
            true => aliases + &functions,
            false => format!("{aliases}module attributes {} {{\n{functions}}}\n", self.attributes),
        }
    }
}

/// Writes one function. An op's [`Syntax`](crate::syntax::Syntax) uses it to write what follows the op's name.
pub struct Printer<'a> {
    dialects: &'a dyn Dialects,
    /// The function being written.
    pub function: &'a Function,
    names: Vec<Option<usize>>,
    named: usize,
    depth: usize,
    text: String,
}

impl Printer<'_> {
    /// Writes anything.
    pub fn put(&mut self, text: impl Display) -> &mut Self {
        write!(self.text, "{text}").expect("writing to a string cannot fail");
        self
    }

    /// Writes a value's name.
    pub fn value(&mut self, value: Value) -> &mut Self {
        let number = *self.names[value.index()].get_or_insert(self.named);
        self.named = self.named.max(number + 1);
        self.put('%').put(number)
    }

    /// Writes items with commas between them.
    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) -> &mut Self {
        for (position, item) in items.into_iter().enumerate() {
            self.put(if position == 0 { "" } else { ", " });
            write(self, item);
        }
        self
    }

    /// Writes `%0, %1`.
    pub fn values(&mut self, values: &[Value]) -> &mut Self {
        self.list(values, |printer, &value| _ = printer.value(value))
    }

    /// Writes the types of some values, with commas between them.
    pub fn types(&mut self, values: &[Value]) -> &mut Self {
        self.put(self.function.types_of(values).format(", "))
    }

    /// Writes `(i32, i32) -> i32`.
    pub fn signature(&mut self, operands: &[Value], results: &[Value]) -> &mut Self {
        let results = self.function.types_of(results);
        self.put('(').types(operands).put(") -> ").result_types(results)
    }

    /// Writes ` {name = value}` for the attributes other than `except`, if there are any.
    pub fn attributes(&mut self, op: &Op, except: &[&str]) -> &mut Self {
        let rest = Attributes(op.attributes.0.iter().filter(|(name, _)| !except.contains(&&**name)).cloned().collect());
        if rest.0.is_empty() { self } else { self.put(' ').put(rest) }
    }

    /// Writes a region in braces. Its arguments must have been written already.
    pub fn body(&mut self, region: &Region) -> &mut Self {
        self.put('{').ops(region)
    }

    /// Writes a region in braces, with a label that declares its arguments.
    pub fn region(&mut self, region: &Region) -> &mut Self {
        self.put('{');
        if !region.arguments.is_empty() {
            self.new_line().put("^bb0").arguments(&region.arguments).put(':');
        }
        self.ops(region)
    }

    /// Writes the generic form of an op, after its name.
    pub fn generic(&mut self, op: &Op) -> &mut Self {
        self.put('(').values(&op.operands).put(')');
        if !op.regions.is_empty() {
            self.put(" (").list(&op.regions, |printer, region| _ = printer.region(region)).put(')');
        }
        self.attributes(op, &[]).put(" : ").signature(&op.operands, &op.results)
    }

    fn result_types<'t>(&mut self, types: impl ExactSizeIterator<Item = &'t Type>) -> &mut Self {
        if types.len() == 1 { self.put(types.format("")) } else { self.put('(').put(types.format(", ")).put(')') }
    }

    fn arguments(&mut self, values: &[Value]) -> &mut Self {
        self.put('(').list(values, |printer, &value| _ = printer.value(value).put(": ").types(&[value])).put(')')
    }

    fn new_line(&mut self) -> &mut Self {
        self.put(format!("\n{}", "  ".repeat(self.depth)))
    }

    fn ops(&mut self, region: &Region) -> &mut Self {
        self.depth += 1;
        region.ops.iter().for_each(|op| self.new_line().op(op));
        self.depth -= 1;
        self.new_line().put('}')
    }

    fn op(&mut self, op: &Op) {
        if !op.results.is_empty() {
            self.values(&op.results).put(" = ");
        }
        match self.dialects.syntax(&op.name).and_then(|syntax| syntax.print) {
            Some(print) => print(self.put(if op.name == "func.return" { "return" } else { &op.name }), op),
            None => _ = self.put(Quoted(&op.name)).generic(op),
        }
    }

    fn whole_function(&mut self) {
        let function = self.function;
        if let Some(unread) = &function.unread {
            self.put(&unread.text).put('\n');
            return;
        }
        let annotation = |all: &[Attributes], at: usize| {
            all.get(at).filter(|own| !own.0.is_empty()).map_or(String::new(), |own| format!(" {own}"))
        };
        self.put(if function.private { "func.func private @" } else { "func.func @" }).put(Identifier(&function.name));
        self.put('(').list(function.body.arguments.iter().enumerate(), |printer, (at, &value)| {
            printer.value(value).put(": ").types(&[value]).put(annotation(&function.parameter_attributes, at));
        });
        self.put(')');
        if !function.result_attributes.is_empty() {
            let result = |(at, ty)| format!("{ty}{}", annotation(&function.result_attributes, at));
            self.put(" -> (").put(function.results.iter().enumerate().map(result).format(", ")).put(')');
        } else if !function.results.is_empty() {
            self.put(" -> ").result_types(function.results.iter());
        }
        if !function.attributes.0.is_empty() {
            self.put(" attributes ").put(&function.attributes);
        }
        self.put(' ').body(&function.body).put('\n');
    }
}

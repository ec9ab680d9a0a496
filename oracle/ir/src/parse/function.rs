//! Functions and modules.

use super::Parser;
use crate::{Function, Program, Result};

impl Parser<'_> {
    /// Reads functions, with or without a `module` around them, to the end of the text.
    pub(crate) fn program(&mut self) -> Result<Program> {
        let mut program = Program::default();
        while !self.at_end() {
            self.item(&mut program)?;
        }
        Ok(program)
    }

    fn item(&mut self, program: &mut Program) -> Result<()> {
        if self.eat("module") || self.eat("builtin.module") {
            if self.peek("@") {
                self.symbol()?;
            }
            self.skip_attributes()?;
            self.expect("{")?;
            while !self.eat("}") {
                self.nested(|parser| parser.item(program))?;
            }
        } else if self.eat("#") {
            // The definition of a location, which follows below.
            self.suffix()?;
            self.expect("=")?;
        } else {
            program.functions.push(self.whole_function()?);
        }
        self.location()
    }

    fn whole_function(&mut self) -> Result<Function> {
        let line = self.line;
        self.expect("func.func")?;
        let private = !self.eat("public") && self.eat("private");
        let name = self.symbol()?;
        let arguments = self.list("(", ")", Self::argument)?;
        let results = if self.eat("->") { self.result_types()? } else { Vec::new() };
        self.skip_attributes()?;
        let body = self.region(arguments)?;
        Ok(Function { name, private, body, results, line, ..std::mem::take(&mut self.function) })
    }

    fn skip_attributes(&mut self) -> Result<()> {
        if self.eat("attributes") {
            self.dictionary()?;
        }
        Ok(())
    }
}

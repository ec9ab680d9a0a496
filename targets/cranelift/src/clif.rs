//! Shorthands for writing CLIF.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, Endianness, ExtFuncData, ExternalName, FuncRef, Function, InstBuilder, MemFlagsData,
    Opcode, Signature, Type, UserFuncName, Value,
};
use cranelift_codegen::isa::CallConv;
use itertools::Itertools;

pub const LITTLE_ENDIAN: MemFlagsData = MemFlagsData::new().with_notrap().with_endianness(Endianness::Little);

pub fn signature(call_conv: CallConv, parameters: &[Type], results: &[Type]) -> Signature {
    let abi = |types: &[Type]| types.iter().copied().map(AbiParam::new).collect();
    Signature { params: abi(parameters), returns: abi(results), call_conv }
}

/// A function whose entry block `body` fills, given the parameters.
pub fn function(name: &str, signature: Signature, body: impl FnOnce(&mut FuncCursor, &[Value])) -> Function {
    let types: Vec<_> = signature.params.iter().map(|parameter| parameter.value_type).collect();
    let mut function = Function::with_name_signature(UserFuncName::testcase(name), signature);
    let mut cursor = FuncCursor::new(&mut function);
    let entry = cursor.block(&types);
    let parameters = cursor.enter(entry);
    body(&mut cursor, &parameters);
    function
}

/// A function as text. Cranelift's own printer leaves out the flags of `atomic_rmw` and `atomic_cas`, and with them the order of bytes.
pub fn text(function: &Function) -> String {
    let instructions = function.layout.blocks().flat_map(|block| function.layout.block_insts(block));
    let atomics = instructions.map(|it| function.dfg.insts[it]);
    let mut flags = atomics
        .filter(|it| matches!(it.opcode(), Opcode::AtomicRmw | Opcode::AtomicCas))
        .filter_map(|it| it.memflags_data(&function.dfg));
    let with_flags = |line: &str| {
        let opcode = line.split(' ').find(|word| word.starts_with("atomic_rmw") || word.starts_with("atomic_cas"));
        match opcode.and_then(|opcode| Some((opcode, flags.next()?))) {
            Some((opcode, flags)) => line.replacen(opcode, &format!("{opcode}{flags}"), 1),
            None => line.into(),
        }
    };
    function.to_string().lines().map(with_flags).join("\n")
}

pub fn arguments(values: &[Value]) -> Vec<BlockArg> {
    values.iter().copied().map(BlockArg::Value).collect()
}

pub trait Shorthands {
    /// A new block, not yet placed.
    fn block(&mut self, parameters: &[Type]) -> Block;

    /// Places a block last and moves into it. Gives its parameters.
    fn enter(&mut self, block: Block) -> Vec<Value>;

    fn goto(&mut self, block: Block, values: &[Value]);

    fn import(&mut self, name: &str, signature: Signature) -> FuncRef;

    fn call(&mut self, name: &str, signature: Signature, operands: &[Value]) -> Vec<Value>;

    /// Adds an instruction that has one to three operands and no immediates.
    fn instruction(&mut self, opcode: Opcode, operands: &[Value], result: Type) -> Vec<Value>;
}

impl Shorthands for FuncCursor<'_> {
    fn block(&mut self, parameters: &[Type]) -> Block {
        let block = self.func.dfg.make_block();
        parameters.iter().for_each(|&ty| _ = self.func.dfg.append_block_param(block, ty));
        block
    }

    fn enter(&mut self, block: Block) -> Vec<Value> {
        self.func.layout.append_block(block);
        self.goto_bottom(block);
        self.func.dfg.block_params(block).to_vec()
    }

    fn goto(&mut self, block: Block, values: &[Value]) {
        self.ins().jump(block, &arguments(values));
    }

    fn import(&mut self, name: &str, signature: Signature) -> FuncRef {
        let signature = self.func.import_signature(signature);
        self.func.import_function(ExtFuncData {
            name: ExternalName::testcase(name),
            signature,
            colocated: false,
            patchable: false,
        })
    }

    fn call(&mut self, name: &str, signature: Signature, operands: &[Value]) -> Vec<Value> {
        let callee = self.import(name, signature);
        let call = self.ins().call(callee, operands);
        self.func.dfg.inst_results(call).to_vec()
    }

    fn instruction(&mut self, opcode: Opcode, operands: &[Value], result: Type) -> Vec<Value> {
        let follows_operand = opcode.constraints().requires_typevar_operand();
        let controlling = if follows_operand { self.func.dfg.value_type(operands[0]) } else { result };
        let (instruction, graph) = match *operands {
            [x] => self.ins().Unary(opcode, controlling, x),
            [x, y] => self.ins().Binary(opcode, controlling, x, y),
            _ => self.ins().Ternary(opcode, controlling, operands[0], operands[1], operands[2]),
        };
        graph.inst_results(instruction).to_vec()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn atomic_instructions_keep_their_flags_in_text() {
        let written = "function %f(i64, i32) -> i32 {
            block0(v0: i64, v1: i32):
                v2 = atomic_rmw.i32 notrap little add v0, v1
                v3 = atomic_cas.i32 big v0, v1, v2
                return v3
            }";
        let parse = |text: &str| cranelift_reader::parse_functions(text).unwrap().remove(0);
        let text = super::text(&parse(written));
        assert!(text.contains("notrap little add v0, v1") && text.contains("big v0, v1, v2"), "{text}");
        assert_eq!(super::text(&parse(&text)), text);
    }
}

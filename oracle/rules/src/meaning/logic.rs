//! Bitwise logic, and the counting and reordering of bits.

use super::table::Table;
use super::{Kind, Operands, Register};
use crate::term::Term;

pub(super) fn define(t: &mut Table) {
    bitwise(t);
    counts(t);
    reversals(t);
}

fn bitwise(t: &mut Table) {
    t.int("generic: And#; x86 S390X: AND#; arms mipses PPC64 RISCV64: AND; Wasm: #And", |o| o.x() & o.y());
    t.int("generic: Or#; x86 S390X: OR#; arms mipses PPC64 RISCV64: OR; Wasm: #Or; x86: POR/64", |o| o.x() | o.y());
    t.int("generic: Xor#; S390X: XOR#; arms mipses PPC64 RISCV64: XOR; Wasm: #Xor; x86: PXOR/64", |o| o.x() ^ o.y());
    t.value("x86: XOR#", |o| {
        // Junk above a narrow operand, such as a bool, passes straight through, so the result is as narrow.
        let narrow = o.args.iter().map(|arg| arg.first.kind).find(|kind| matches!(kind, Kind::Int(..32)));
        let result = o.int(o.x() ^ o.y());
        Register { kind: narrow.unwrap_or(result.kind), ..result }
    });
    t.int("generic: Com#; x86 S390X: NOT#; arms: MVN; RISCV64: NOT", |o| !o.x());
    t.int("AMD64: ANDN#; arms: BIC; LOONG64 PPC64 RISCV64: ANDN", |o| o.x() & !o.y());
    t.int("ARM64 LOONG64 PPC64 RISCV64: ORN", |o| o.x() | !o.y());
    t.int("ARM64: EON; PPC64: EQV; RISCV64: XNOR", |o| !(o.x() ^ o.y()));
    t.int("mipses PPC64: NOR", |o| !(o.x() | o.y()));
    t.int("AMD64: BLSI#", |o| o.x() & -o.x());
    t.int("AMD64: BLSMSK#", |o| o.x() ^ (o.x() - 1));

    t.boolean("generic: AndB", |o| o.truth(0) & o.truth(1));
    t.boolean("generic: OrB", |o| o.truth(0) | o.truth(1));
    t.boolean("generic: EqB", |o| o.truth(0).equals(o.truth(1)));
    t.boolean("generic: NeqB", |o| o.truth(0) ^ o.truth(1));
    t.boolean("generic: Not", |o| !o.truth(0));
}

fn counts(t: &mut Table) {
    let as_int = |o: &Operands, count: Term| count.zext(o.word());
    t.int("generic: Ctz#", move |o| as_int(o, o.x().trailing_zeros()));
    t.int("generic: Ctz#NonZero", move |o| {
        o.require(o.x().differs(0));
        as_int(o, o.x().trailing_zeros())
    });
    t.int("generic: Ctz64On32/32; 386: LoweredCtz64", |o| o.y().concat(o.x()).trailing_zeros().low(32));
    t.int("generic: BitLen#", move |o| as_int(o, o.x().bit_length()));
    t.int("generic: PopCount#", move |o| as_int(o, o.x().count_ones()));

    let whole = |o: &Operands, count: Term| count.zext(o.arch.register_bits());
    t.int(
        "386: LoweredCtz32; AMD64: TZCNT#; LOONG64: CTZW/32 CTZV; PPC64: CNTTZ#; RISCV64: CTZ#; Wasm: #Ctz",
        move |o| whole(o, o.x().trailing_zeros()),
    );
    t.int(
        "AMD64: LZCNT#; arms MIPS RISCV64: CLZ#; LOONG64: CLZW/32 CLZV; PPC64: CNTLZ#; S390X: FLOGR; Wasm: #Clz",
        move |o| whole(o, o.x().leading_zeros()),
    );
    t.int("AMD64: POPCNT#; RISCV64: CPOP#; Wasm: #Popcnt", move |o| whole(o, o.x().count_ones()));
    t.int("ARM64: VCNT; PPC64: POPCNTB; S390X: POPCNT", |o| o.x().lanes(8, Term::count_ones));
    t.int("LOONG64: VPCNT16", |o| o.x().lanes(16, Term::count_ones));
    t.int("LOONG64: VPCNT32; PPC64: POPCNTW", |o| o.x().lanes(32, Term::count_ones));
    t.int("LOONG64: VPCNT64; PPC64: POPCNTD", |o| o.x().count_ones());

    let byte_sum = |o: &Operands, width| {
        (1..o.width / 8).fold(o.x().low(8).zext(width), |sum, i| sum + o.x().field(8 * i, 8).zext(width))
    };
    t.int("ARM64: VUADDLV", move |o| byte_sum(o, 64));
    t.int("S390X: SumBytes2/16 SumBytes4/32 SumBytes8", move |o| {
        o.require(byte_sum(o, 16).ult(256));
        byte_sum(o, 8)
    });
}

fn reversals(t: &mut Table) {
    t.int("generic: BitRev#; arms: RBIT#; LOONG64: BITREVW/32 BITREVV", |o| o.x().reverse(1));
    t.int("LOONG64: BITREV4B/32", |o| o.x().lanes(8, |byte| byte.reverse(1)));
    t.int(
        "generic: Bswap#; x86: BSWAP#; arms: REV#; LOONG64: REVBV; PPC64: BRD; RISCV64: REV8; S390X: MOVWBR/32 MOVDBR",
        |o| o.x().reverse(8),
    );
    t.int("arms: REV16#; LOONG64: REVB2H/32 REVB4H; PPC64: BRH", |o| o.x().lanes(16, |half| half.reverse(8)));
    t.int("LOONG64: REVB2W; PPC64: BRW", |o| o.x().lanes(32, |word| word.reverse(8)));
}

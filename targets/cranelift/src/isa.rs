//! The instruction sets and their feature levels.

use crate::modes::Mode;
use crate::worker::configure;
use cranelift_codegen::settings;
use lockstep_targets::emulator::Launcher;
use object::elf;

/// An instruction set, with the little that cannot be written in CLIF.
pub struct Arch {
    pub name: &'static str,
    pub elf_machine: u16,
    /// In bytes. No stack slot can ask for more.
    pub stack_alignment: u32,
    /// `fn(a, b, c, d, number)`: makes a system call.
    pub system_call: &'static [u8],
    /// `fn(stack, function)`: calls the function on that stack, never to return.
    pub switch_stack: &'static [u8],
    pub numbers: SystemCalls,
    /// The first is the default.
    pub levels: &'static [Level],
}

pub struct SystemCalls {
    pub read: i64,
    pub write: i64,
    pub exit_group: i64,
    pub rt_sigaction: i64,
    pub mprotect: i64,
    pub madvise: i64,
}

const GENERIC_NUMBERS: SystemCalls =
    SystemCalls { read: 63, write: 64, exit_group: 94, rt_sigaction: 134, mprotect: 226, madvise: 233 };

/// A set of optional features.
pub struct Level {
    pub name: &'static str,
    pub flags: &'static [&'static str],
    pub qemu_cpu: &'static str,
    /// Whether each mode has some of the flags and of Cranelift's settings, drawn at random.
    pub is_drawn: bool,
}

const fn fixed(name: &'static str, flags: &'static [&'static str], qemu_cpu: &'static str) -> Level {
    Level { name, flags, qemu_cpu, is_drawn: false }
}

/// The flags in one string go together.
const fn drawn(flags: &'static [&'static str], qemu_cpu: &'static str) -> Level {
    Level { name: "random", flags, qemu_cpu, is_drawn: true }
}

// What each level adds. Releases spell the presets for these in different ways.
const X86_V2: &str = "has_sse3 has_ssse3 has_sse41 has_sse42 has_popcnt has_cmpxchg16b";
const X86_V3: &str = "has_avx has_avx2 has_fma has_bmi1 has_bmi2 has_lzcnt";
const X86_V4: &str = "has_avx512f has_avx512dq has_avx512vl has_avx512bitalg has_avx512vbmi has_avx512vnni";

const RISCV_GCBV: &str = "rv64,zbkb=true,v=true,vlen=128,vext_spec=v1.0";

/// What every processor of an architecture has, and so any emulator that works.
pub static BASELINE: Level = fixed("", &[], "");

pub static ARCHES: [Arch; 4] = [
    Arch {
        name: "x86_64",
        elf_machine: elf::EM_X86_64,
        stack_alignment: 16,
        // mov r10, rcx; mov rax, r8; syscall; ret
        system_call: &[0x49, 0x89, 0xca, 0x4c, 0x89, 0xc0, 0x0f, 0x05, 0xc3],
        // mov rsp, rdi; call rsi
        switch_stack: &[0x48, 0x89, 0xfc, 0xff, 0xd6],
        numbers: SystemCalls { read: 0, write: 1, exit_group: 231, rt_sigaction: 13, mprotect: 10, madvise: 28 },
        levels: &[
            fixed("v3", &[X86_V2, X86_V3], "max"),
            fixed("v1", &[], "max"),
            fixed("v2", &[X86_V2], "max"),
            fixed("v4", &[X86_V2, X86_V3, X86_V4], "max"),
            drawn(
                &[
                    "has_sse3",
                    "has_ssse3",
                    "has_sse41",
                    "has_sse42",
                    "has_popcnt",
                    "has_cmpxchg16b",
                    "has_avx",
                    "has_avx2",
                    "has_fma",
                    "has_bmi1",
                    "has_bmi2",
                    "has_lzcnt",
                ],
                "max",
            ),
        ],
    },
    Arch {
        name: "aarch64",
        elf_machine: elf::EM_AARCH64,
        stack_alignment: 16,
        // mov x8, x4; svc 0; ret
        system_call: &[0xe8, 0x03, 0x04, 0xaa, 0x01, 0x00, 0x00, 0xd4, 0xc0, 0x03, 0x5f, 0xd6],
        // mov sp, x0; br x1
        switch_stack: &[0x1f, 0x00, 0x00, 0x91, 0x20, 0x00, 0x1f, 0xd6],
        numbers: GENERIC_NUMBERS,
        levels: &[
            fixed("v8.6", &["has_lse", "has_fp16", "has_dotprod", "has_i8mm"], "max"),
            fixed("v8.0", &[], "cortex-a72"),
            drawn(&["has_lse", "has_fp16", "has_dotprod", "has_i8mm", "use_bti"], "max"),
        ],
    },
    Arch {
        name: "s390x",
        elf_machine: elf::EM_S390,
        stack_alignment: 8,
        // lgr r1, r6; svc 0; br r14
        system_call: &[0xb9, 0x04, 0x00, 0x16, 0x0a, 0x00, 0x07, 0xfe],
        // lgr r15, r2; br r3
        switch_stack: &[0xb9, 0x04, 0x00, 0xf2, 0x07, 0xf3],
        numbers: SystemCalls { read: 3, write: 4, exit_group: 248, rt_sigaction: 174, mprotect: 125, madvise: 219 },
        levels: &[
            fixed("arch13", &["arch13"], "max"),
            fixed("arch12", &[], "max"),
            fixed("arch15", &["arch15"], "max"),
            drawn(&["has_mie3", "has_vxrs_ext2"], "max"),
        ],
    },
    Arch {
        name: "riscv64",
        elf_machine: elf::EM_RISCV,
        stack_alignment: 16,
        // mv a7, a4; ecall; ret
        system_call: &[0x93, 0x08, 0x07, 0x00, 0x73, 0x00, 0x00, 0x00, 0x67, 0x80, 0x00, 0x00],
        // mv sp, a0; jr a1
        switch_stack: &[0x13, 0x01, 0x05, 0x00, 0x67, 0x80, 0x05, 0x00],
        numbers: GENERIC_NUMBERS,
        levels: &[
            fixed("gcbv", &["has_c", "has_zba", "has_zbb", "has_zbs", "has_zbkb", "has_v"], RISCV_GCBV),
            fixed("g", &[], "rv64"),
            fixed(
                "rva23",
                &["has_c", "has_zba", "has_zbb", "has_zbs", "has_v", "has_zcb", "has_zfa", "has_zicond", "has_zvbb"],
                "max",
            ),
            drawn(&["has_c", "has_zba", "has_zbb", "has_zbc", "has_zbs", "has_zbkb", "has_v"], RISCV_GCBV),
        ],
    },
];

impl Arch {
    pub fn is_big_endian(&self) -> bool {
        self.elf_machine == elf::EM_S390
    }

    /// Native if the host has the features of the level and of the default level, which library calls use.
    pub fn launcher(&self, level: &Level) -> anyhow::Result<Launcher> {
        if self.name == std::env::consts::ARCH {
            let host = cranelift_native::builder().map_err(anyhow::Error::msg)?;
            let host = host.finish(settings::Flags::new(settings::builder()))?.isa_flags();
            let has_all = |level: &Level| {
                let wanted = configure(&Mode::plain(self, level).configuration).map(|(isa, _)| isa.isa_flags());
                wanted
                    .is_ok_and(|it| it.iter().zip(&host).all(|(wanted, present)| wanted.as_bool() <= present.as_bool()))
            };
            if has_all(level) && has_all(&self.levels[0]) {
                return Ok(Launcher::Native);
            }
        }
        Launcher::emulated(self.name, Some(level.qemu_cpu).filter(|cpu| !cpu.is_empty()))
    }
}

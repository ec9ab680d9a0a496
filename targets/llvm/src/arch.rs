//! LLVM's architectures and their feature levels.

use crate::{I686, NEON};
use anyhow::{Context, ensure};
use lockstep_interp::contract::{Contract, LLVM};
use lockstep_targets::catalog::Settings;
use lockstep_targets::emulator::Launcher;
use lockstep_targets::errata::{Erratum, MDEBR, XVCVSPSXWS};

/// The service that runs a WebAssembly module.
const WASI: &str = "wasi";

/// A release that does not exist yet.
pub const NEVER: u32 = u32::MAX;

pub struct Arch {
    pub name: &'static str,
    triple: &'static str,
    /// qemu's name for it.
    qemu: &'static str,
    /// Its instructions that some releases of qemu get wrong.
    pub errata: &'static [Erratum],
    pub pointer_width: u32,
    pub is_big_endian: bool,
    /// There is none in WebAssembly.
    pub system_call: Option<SystemCall>,
    /// The first releases in which it has `half`, `bfloat` and GlobalISel.
    pub half_since: u32,
    pub bfloat_since: u32,
    pub global_isel_since: u32,
    /// Whether its GlobalISel is more than an experiment.
    pub has_whole_global_isel: bool,
    /// Whether its GlobalISel mishandles the hidden pointer through which several results are returned.
    pub global_isel_pops_twice: bool,
    /// The first is the default.
    pub levels: &'static [Level],
}

pub struct SystemCall {
    pub instruction: &'static str,
    /// The constraints for the result, the call's number and its three arguments.
    pub registers: &'static str,
    /// Those of `read`, `write` and `exit`.
    pub numbers: [u32; 3],
}

pub struct Level {
    pub name: &'static str,
    /// For `opt` and `llc`.
    flags: &'static str,
    /// Added for the runtime, where LLVM cannot compile it with those alone.
    pub runtime_flag: Option<&'static str>,
    /// The processor that qemu is asked for.
    cpu: &'static str,
    /// The first release that has it.
    pub since: u32,
    /// The first release of qemu that runs it rightly.
    qemu_since: u64,
    contract: Option<&'static Contract>,
}

const fn level(name: &'static str, flags: &'static str, cpu: &'static str) -> Level {
    Level { name, flags, runtime_flag: None, cpu, since: 14, qemu_since: 0, contract: None }
}

const fn system_call(instruction: &'static str, registers: &'static str, numbers: [u32; 3]) -> Option<SystemCall> {
    Some(SystemCall { instruction, registers, numbers })
}

const USUAL: Arch = Arch {
    name: "",
    triple: "",
    qemu: "",
    errata: &[],
    pointer_width: 64,
    is_big_endian: false,
    system_call: None,
    half_since: 14,
    bfloat_since: NEVER,
    global_isel_since: NEVER,
    has_whole_global_isel: false,
    global_isel_pops_twice: false,
    levels: &[],
};

const RISCV_V: &str = "rv64,v=true,vlen=256,vext_spec=v1.0";

pub static ARCHES: [Arch; 10] = [
    Arch {
        name: "x86_64",
        triple: "x86_64-linux-gnu",
        qemu: "x86_64",
        system_call: system_call("syscall", "={rax},{rax},{rdi},{rsi},{rdx}", [0, 1, 60]),
        bfloat_since: 17,
        global_isel_since: 14,
        levels: &[
            level("v3", "-mcpu=x86-64-v3", "max"),
            level("v1", "-mcpu=x86-64", "max"),
            level("v2", "-mcpu=x86-64-v2", "max"),
            level("v4", "-mcpu=x86-64-v4", ""),
            level("icelake", "-mcpu=icelake-server", ""),
        ],
        ..USUAL
    },
    Arch {
        name: "i686",
        triple: "i686-linux-gnu",
        qemu: "i386",
        pointer_width: 32,
        system_call: system_call("int $$0x80", "={eax},{eax},{ebx},{ecx},{edx}", [3, 4, 1]),
        bfloat_since: 17,
        global_isel_since: 14,
        global_isel_pops_twice: true,
        levels: &[
            Level { contract: Some(&I686), ..level("sse2", "-mcpu=pentium4", "max") },
            Level { contract: Some(&I686), ..level("v3", "-mcpu=haswell", "max") },
        ],
        ..USUAL
    },
    Arch {
        name: "aarch64",
        triple: "aarch64-linux-gnu",
        qemu: "aarch64",
        system_call: system_call("svc #0", "={x0},{x8},{x0},{x1},{x2}", [63, 64, 93]),
        bfloat_since: 19,
        has_whole_global_isel: true,
        global_isel_since: 14,
        levels: &[
            level("v8.0", "-mcpu=generic", "cortex-a72"),
            level("v8.6", "-mattr=+v8.6a,+fullfp16,+fp16fml,+sha3", "max"),
            level("sve2", "-mattr=+v8.6a,+fullfp16,+sve2 -aarch64-sve-vector-bits-min=256", "max,sve256=on"),
        ],
        ..USUAL
    },
    Arch {
        name: "arm",
        triple: "armv7-linux-gnueabihf",
        qemu: "arm",
        pointer_width: 32,
        system_call: system_call("svc #0", "={r0},{r7},{r0},{r1},{r2}", [3, 4, 1]),
        global_isel_since: 14,
        levels: &[
            Level { contract: Some(&NEON), ..level("neon", "-mattr=+neon", "max") },
            level("vfp", "-mattr=-neon,+vfp3", "max"),
            Level { contract: Some(&NEON), ..level("thumb", "-mcpu=cortex-a53 -mattr=+thumb-mode", "max") },
        ],
        ..USUAL
    },
    Arch {
        name: "riscv64",
        triple: "riscv64-linux-gnu",
        qemu: "riscv64",
        system_call: system_call("ecall", "={x10},{x17},{x10},{x11},{x12}", [63, 64, 93]),
        bfloat_since: 18,
        global_isel_since: 19,
        levels: &[
            level("gc", "-mattr=+m,+a,+f,+d,+c -target-abi=lp64d", "rv64"),
            Level { since: 15, ..level("gcv", "-mattr=+m,+a,+f,+d,+c,+v -target-abi=lp64d", RISCV_V) },
            Level {
                since: 19,
                qemu_since: 9,
                ..level(
                    "rva23",
                    "-mattr=+m,+a,+f,+d,+c,+v,+zba,+zbb,+zbs,+zcb,+zfa,+zfh,+zicond,+zvbb,+zvfh -target-abi=lp64d",
                    "max",
                )
            },
        ],
        ..USUAL
    },
    Arch {
        name: "ppc64le",
        triple: "powerpc64le-linux-gnu",
        qemu: "ppc64le",
        errata: &[XVCVSPSXWS],
        system_call: system_call("sc", "={r3},{r0},{r3},{r4},{r5}", [3, 4, 1]),
        global_isel_since: 16,
        levels: &[
            level("pwr9", "-mcpu=pwr9", "power9"),
            level("pwr8", "-mcpu=pwr8", "power8"),
            level("pwr10", "-mcpu=pwr10", "power10"),
        ],
        ..USUAL
    },
    Arch {
        name: "s390x",
        triple: "s390x-linux-gnu",
        qemu: "s390x",
        errata: &[MDEBR],
        is_big_endian: true,
        system_call: system_call("svc 0", "={r2},{r1},{r2},{r3},{r4}", [3, 4, 1]),
        half_since: 21,
        levels: &[
            level("z14", "-mcpu=z14", "max"),
            level("z196", "-mcpu=z196", "max"),
            level("z15", "-mcpu=z15", "max"),
        ],
        ..USUAL
    },
    Arch {
        name: "mips",
        triple: "mips-linux-gnu",
        qemu: "mips",
        pointer_width: 32,
        is_big_endian: true,
        system_call: system_call("syscall", "={$2},{$2},{$4},{$5},{$6}", [4003, 4004, 4001]),
        levels: &[
            level("r2", "-mcpu=mips32r2 -mattr=+noabicalls", "24Kf"),
            level("r6", "-mcpu=mips32r6 -mattr=+noabicalls", "mips32r6-generic"),
            Level {
                runtime_flag: Some("-mattr=-msa"),
                ..level("msa", "-mcpu=mips32r5 -mattr=+noabicalls,+msa,+fp64,+nan2008", "P5600")
            },
        ],
        ..USUAL
    },
    Arch {
        name: "loongarch64",
        triple: "loongarch64-linux-gnu",
        qemu: "loongarch64",
        system_call: system_call("syscall 0", "={$r4},{$r11},{$r4},{$r5},{$r6}", [63, 64, 93]),
        half_since: 20,
        bfloat_since: 21,
        levels: &[
            Level { since: 16, ..level("base", "-mattr=+d,-lsx -target-abi=lp64d", "la464") },
            Level { since: 18, qemu_since: 9, ..level("lsx", "-mattr=+d,+lsx -target-abi=lp64d", "la464") },
            Level { since: 18, qemu_since: 9, ..level("lasx", "-mattr=+d,+lasx -target-abi=lp64d", "la464") },
        ],
        ..USUAL
    },
    Arch {
        name: "wasm32",
        triple: "wasm32-unknown-unknown",
        pointer_width: 32,
        levels: &[level("simd128", "-mattr=+simd128", ""), level("mvp", "-mcpu=mvp", "")],
        ..USUAL
    },
];

/// An architecture at one of its levels.
#[derive(Clone, Copy)]
pub struct Variant {
    pub arch: &'static Arch,
    pub level: &'static Level,
}

impl Variant {
    pub fn all() -> impl Iterator<Item = Variant> {
        ARCHES.iter().flat_map(|arch| arch.levels.iter().map(move |level| Variant { arch, level }))
    }

    pub fn name(self) -> String {
        format!("llvm/{}/{}", self.arch.name, self.level.name)
    }

    pub fn contract(self) -> &'static Contract {
        self.level.contract.unwrap_or(&LLVM)
    }

    /// Those that both `opt` and `llc` take.
    pub fn flags(self) -> Vec<String> {
        [format!("-mtriple={}", self.arch.triple)]
            .into_iter()
            .chain(self.level.flags.split(' ').map(Into::into))
            .collect()
    }

    pub fn is_wasm(self) -> bool {
        self.arch.system_call.is_none()
    }

    fn is_native(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        {
            macro_rules! has {
                ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
            }
            match (self.arch.name, self.level.name) {
                ("x86_64", "icelake") => has!("avx512vbmi2", "avx512bitalg", "avx512vnni", "avx512ifma", "gfni"),
                ("x86_64", "v4") => has!("avx512vl", "avx512bw", "avx512dq", "avx512cd"),
                ("x86_64" | "i686", "v3") => has!("avx2", "bmi2", "fma", "f16c", "movbe"),
                ("x86_64", "v2") => has!("sse4.2"),
                (arch, _) => arch == "x86_64" || arch == "i686",
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        (self.arch.name == std::env::consts::ARCH && self.level.name == self.arch.levels[0].name)
    }

    pub fn launcher(self, settings: &Settings) -> anyhow::Result<Launcher> {
        if self.is_wasm() {
            let host =
                settings.services.get(WASI).context("only a `lockstep` command with a WebAssembly engine runs it")?;
            return Ok(Launcher::Hosted { host: host.clone(), service: WASI });
        }
        if self.is_native() {
            return Ok(Launcher::Native);
        }
        let Level { cpu, qemu_since, .. } = *self.level;
        ensure!(!cpu.is_empty(), "this CPU lacks its AVX-512 instructions, and qemu does not emulate them");
        let launcher = Launcher::emulated(self.arch.qemu, Some(cpu))?;
        ensure!(!launcher.is_older_than(qemu_since), "it needs qemu {qemu_since} or later");
        Ok(launcher)
    }

    /// What stands before an executable in a command that runs it on an x86-64 machine.
    pub fn runner(self) -> String {
        match self.arch.name {
            "wasm32" => "wasmtime ".into(),
            "x86_64" | "i686" => String::new(),
            _ => format!("qemu-{} -cpu {} ", self.arch.qemu, self.level.cpu),
        }
    }
}

/// The architecture that a triple or a name such as `arm64` stands for.
pub fn named(triple: &str) -> Option<&'static Arch> {
    let name = match triple.split('-').next()? {
        "i386" | "i586" => "i686",
        "arm64" => "aarch64",
        name if name.starts_with("armv") || name.starts_with("thumbv") => "arm",
        name => name,
    };
    ARCHES.iter().find(|arch| arch.name == name || arch.triple.split('-').next() == Some(name))
}

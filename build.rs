//! What the Windows program needs from its linker.

const MANIFEST: &str = "packaging/wavewright.manifest";
/// The main thread's on Linux and macOS. Windows gives 1 or 2 MiB.
const STACK_BYTES: usize = 8 << 20;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed={MANIFEST}");
    if std::env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return Ok(());
    }
    let is_msvc = std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|own| own == "msvc");
    println!("cargo::rustc-link-arg-bins={}{STACK_BYTES}", if is_msvc { "/STACK:" } else { "-Wl,--stack," });
    embed_manifest::embed_manifest_file(MANIFEST)
}

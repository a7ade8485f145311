fn main() -> std::process::ExitCode {
    wavewright::unstable::cli::main()
}

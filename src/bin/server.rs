fn main() -> std::process::ExitCode {
    cubrace_server::cli::main(&cubrace::BUNDLE)
}

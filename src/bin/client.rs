fn main() -> std::process::ExitCode {
    cubrace_client::cli::main(&cubrace::BUNDLE)
}

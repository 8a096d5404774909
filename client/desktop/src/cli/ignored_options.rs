//! Finding the options that the rest of the command line leaves with no effect.
//!
//! They get a warning, since a script may pass the same options to every run. Only typed options
//! count: a `CUBRACE_*` variable may be set for other runs, or for `server`.

use clap::parser::ValueSource;
use clap::{ArgMatches, Command};

/// Some options, by their long names.
type OptionNames = &'static [&'static str];

const HOSTING: OptionNames = &[
    "bind",
    "min-racers",
    "max-racers",
    "max-per-address",
    "http",
    "no-web",
    "public-url",
    "trusted-proxy",
];
const RACE_RULES: OptionNames = &[
    "countdown",
    "grace",
    "bots",
    "mode",
    "series",
    "time-limit",
    "vote",
    "extra-maps",
];
const MAP_LOADING: OptionNames = &[
    "strict",
    "lenient",
    "tile",
    "swap-walls",
    "tour",
    "share-images",
];
const JOINING: OptionNames = &["room", "spectate", "trust"];
const PASSWORD: OptionNames = &["password", "password-file"];
const RACING: OptionNames = &["name", "autopilot", "races", "record"];

/// The options that have no effect in one way of running.
struct Rule {
    /// The rule applies if all of these are given.
    given: OptionNames,
    ignored: &'static [OptionNames],
    /// The end of the sentence "it has no effect…".
    explanation: &'static str,
}

/// The menu has no rule, since it can start any kind of game. The replay viewer can start a solo race.
const RULES: &[Rule] = &[
    Rule {
        given: &["solo"],
        ignored: &[HOSTING, PASSWORD],
        explanation: "in solo play, which lets nobody else in. Leave it out, or use --host",
    },
    Rule {
        given: &["solo"],
        ignored: &[JOINING],
        explanation: "in solo play. Leave it out, or use --connect",
    },
    Rule {
        given: &["host"],
        ignored: &[JOINING],
        explanation: "with --host. Leave it out, or use --connect",
    },
    Rule {
        given: &["connect"],
        ignored: &[HOSTING, RACE_RULES, MAP_LOADING],
        explanation: "with --connect. Give it to the server instead",
    },
    Rule {
        given: &["watch"],
        ignored: &[HOSTING, MAP_LOADING, JOINING, PASSWORD],
        explanation: "on a replay. Leave it out",
    },
    Rule {
        given: &["edit"],
        ignored: &[HOSTING, RACE_RULES, MAP_LOADING, JOINING, PASSWORD, RACING],
        explanation: "in the editor. Leave it out",
    },
    Rule {
        given: &["headless"],
        ignored: &[&["size"]],
        explanation: "with --headless, which opens no window. Leave it out",
    },
    Rule {
        given: &["headless", "connect"],
        ignored: &[&["ghost"]],
        explanation: "with --headless and --connect, since nobody sees the ghost. Leave it out",
    },
    Rule {
        given: &["spectate"],
        ignored: &[&["ghost"]],
        explanation: "with --spectate, since only a racer has a ghost. Leave it out",
    },
];

/// A warning for each option of `cli` that `matches` has, and that will be ignored.
pub fn warnings(cli: &Command, matches: &ArgMatches) -> Vec<String> {
    let mut typed = Vec::new();
    for option in cli.get_arguments() {
        if matches.value_source(option.get_id().as_str()) == Some(ValueSource::CommandLine) {
            typed.extend(option.get_long());
        }
    }
    // By itself, `--ghost` plays alone.
    if typed.contains(&"ghost") && !typed.contains(&"host") && !typed.contains(&"connect") {
        typed.push("solo");
    }
    let mut warnings = Vec::new();
    for rule in RULES {
        if !rule.given.iter().all(|option| typed.contains(option)) {
            continue;
        }
        for option in rule.ignored.concat() {
            if typed.contains(&option) {
                warnings.push(format!("--{option} has no effect {}", rule.explanation));
            }
        }
    }
    warnings
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Arguments;
    use crate::cli::tests::parse;

    #[test]
    fn an_option_that_would_be_ignored_gets_a_warning() {
        for (line, option) in [
            ("--solo --http 127.0.0.1:0", "--http"),
            ("--solo --password sesame", "--password"),
            ("--solo --spectate", "--spectate"),
            ("--ghost a.replay --min-racers 2", "--min-racers"),
            ("--host --room Red", "--room"),
            ("--connect Attic --bots 3", "--bots"),
            ("--connect Attic --lenient", "--lenient"),
            ("--connect Attic --spectate --ghost a.replay", "--ghost"),
            ("--connect Attic --headless --ghost a.replay", "--ghost"),
            ("--watch a.replay --tour", "--tour"),
            ("--edit a.cub --record a.replay", "--record"),
            ("--solo --headless --size 640x480", "--size"),
        ] {
            let message = parse(line).unwrap().warnings.concat();
            let expected = format!("{option} has no effect");
            assert!(message.contains(&expected), "{line}: {message}");
        }
    }

    #[test]
    fn options_that_take_effect_get_none() {
        for line in [
            "--password sesame --bots 3 --bind 127.0.0.1:0 --lenient --json --autopilot",
            "--solo maze --bots 3 --countdown 0 --tour --size 640x480",
            "--solo --headless --ghost a.replay",
            "--host --ghost a.replay --min-racers 2 --password sesame",
            "--connect Attic --room Red --password sesame --trust --ghost a.replay",
            "--watch a.replay --name Comet --size 640x480",
            "--edit a.cub --size 640x480 --data here",
            "bench --size 64x48 --tour",
        ] {
            assert!(parse(line).unwrap().warnings.is_empty(), "{line}");
        }
    }

    #[test]
    fn every_rule_names_real_options() {
        let cli = Arguments::command();
        for rule in RULES {
            for name in [rule.given, &rule.ignored.concat()].concat() {
                let mut options = cli.get_arguments();
                assert!(
                    options.any(|option| option.get_long() == Some(name)),
                    "{name}"
                );
            }
        }
    }
}

//! `server check`, on maps and images written here.

use std::fs;
#[cfg(target_os = "linux")]
use std::process::Command;

use cubrace_assets::MapRef;
use cubrace_core::map::{LevelImage, limits};
#[cfg(target_os = "linux")]
use image::RgbImage;
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::map_project::{Project, assert_contains_all, expect_error};

const HEADER: &str = "NO ./tex/wall.png\nSO ./tex/wall.png\nWE ./tex/wall.png\nEA ./tex/wall.png\nF 1,2,3\nC 4,5,6\n";
const COURSE: &str = "11111111\n1E0K0DG1\n11111111\n";

#[test]
fn a_good_map_gets_its_facts_and_a_par() {
    let mut report = Project::new().check(&format!("{HEADER}{COURSE}"), &[]);
    assert!((600..2000).contains(&report["par_ms"].take().as_u64().unwrap()));
    let expected = json!({
        "path": "maps/a.cub", "ok": true, "errors": [], "warnings": [], "name": "a", "width": 8, "height": 3,
        "start": [1, 1], "goal": [6, 1], "doors": 1, "keys": 1, "portals": 0, "par_ms": null,
    });
    assert_eq!(report, expected);
}

#[test]
fn a_map_without_a_goal_gets_one_unless_it_has_no_floor() {
    let project = Project::new();
    assert_eq!(
        project.check(&format!("{HEADER}11111\n10N01\n11101\n11111"), &[])["goal"],
        json!([3, 2])
    );
    assert_eq!(
        project.check(&format!("{HEADER}111\n1N1\n111"), &[])["goal"],
        Value::Null
    );
}

#[test]
fn a_map_as_people_save_it_gives_the_same_level() {
    let project = Project::new();
    let clean = format!("{HEADER}{COURSE}");
    let expected = project.load(&clean).level;
    assert_eq!(expected.images().len(), 1);
    for variant in [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        clean.replace(' ', "\t"),
        format!("{}{COURSE}", HEADER.to_lowercase()),
        clean.replace('/', "\\"),
        clean.replace("./", "/Users/someone/cub3d/"),
        clean.replace("./tex/", r"C:\My Games\cub3d\Tex\"),
        clean.replacen("./", "../", 2),
        clean.replace("./tex/wall.png", "\"./tex/wall.png\""),
    ] {
        assert_eq!(project.load(&variant).level, expected, "{variant}");
    }
}

#[test]
fn an_error_shows_the_line_the_column_the_cause_and_the_fix() {
    let project = Project::new();
    project.write(
        "maps/a.cub",
        format!("{}11111\n1N0X1\n11111", HEADER.replacen("wall", "wal", 1)),
    );
    let text = expect_error(&project.server(&["check", "maps/a.cub"]));
    assert_contains_all(
        &text,
        &[
            "maps/a.cub:8:4",
            "8 | 1N0X1\n  |    ^\n",
            "`X` has no meaning",
            "TILE X",
            "--lenient",
        ],
    );
    let searched = project.path("maps").canonicalize().unwrap();
    // Windows gives a verbatim path, whose prefix the message leaves out.
    let searched = searched.to_str().unwrap().trim_start_matches(r"\\?\");
    assert_contains_all(
        &text,
        &["maps/a.cub:1:4", "`./tex/wal.png` was not found", searched],
    );
}

#[test]
fn a_mark_far_along_a_row_keeps_its_true_column() {
    let wall = "1".repeat(5000);
    let project = Project::new();
    project.write(
        "a.cub",
        format!(
            "{HEADER}{wall}\n1N{}\t{}\n{wall}",
            &wall[..2997],
            &wall[..2000]
        ),
    );
    let text = expect_error(&project.server(&["check", "a.cub"]));
    assert_contains_all(&text, &["a.cub:8:3000", "1→1"]);
    assert!(text.len() < 1000, "{text}");
}

#[test]
fn a_strangers_text_cannot_steer_the_terminal() {
    let project = Project::new();
    project.write(
        "a.cub",
        format!("\u{1b}[2J\u{202e}\nDO \u{1b}]0;x\u{7}.png\n{HEADER}11111\n1N\u{9b}\u{1b}1\n11111"),
    );
    let text = expect_error(&project.server(&["check", "a.cub"]));
    assert!(
        !text.contains(|c: char| c != '\n' && c.is_control() || c == '\u{202e}'),
        "{text:?}"
    );
}

#[test]
fn a_character_of_ones_own_takes_one_option() {
    let project = Project::new();
    let map = format!("{HEADER}111111\n1NX001\n111111");
    assert_eq!(project.check(&map, &[])["lenient_would_open"], true);
    assert_eq!(
        project.check(&map, &["--tile", "X goal"])["goal"],
        json!([2, 1])
    );
    let guessed = project.check(&map, &["--lenient"]);
    assert_eq!(
        (&guessed["goal"], &guessed["warnings"][0]["column"]),
        (&json!([4, 1]), &json!(3))
    );
    assert_eq!(
        project.check(&format!("{HEADER}{COURSE}"), &["--strict"])["errors"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
    assert_eq!(
        project
            .server(&["check", "--tile", "X gaol", "maps"])
            .status
            .code(),
        Some(2)
    );
}

#[test]
fn a_goal_out_of_reach_says_why_and_lenient_mode_does_without() {
    let project = Project::new();
    let locked = format!("{HEADER}1111111\n1EDKG01\n1111111");
    let error = &project.check(&locked, &[])["errors"][0];
    assert_contains_all(
        error["message"].as_str().unwrap(),
        &["key at (3, 1) lies behind its own door"],
    );
    assert_eq!((&error["line"], &error["column"]), (&json!(8), &json!(4)));
    let unlocked = project.check(&locked, &["--lenient"]);
    assert_eq!(
        (&unlocked["keys"], &unlocked["goal"]),
        (&json!(0), &json!([4, 1]))
    );
    assert_eq!(
        project.check(&format!("{HEADER}111111\n1E01G1\n111111"), &["--lenient"])["goal"],
        json!([2, 1])
    );
}

#[test]
fn a_folder_gives_a_line_for_each_map_and_one_bad_map_fails_the_run() {
    let project = Project::new();
    project
        .write("maps/b.CUB", format!("{HEADER}{COURSE}"))
        .write("maps/a.cub", "")
        .write("maps/notes.txt", "");
    let output = project.server(&["check", "--json", "maps", "missing.cub", "tex"]);
    expect_error(&output);
    let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    assert_eq!(
        lines
            .map(|line| line.unwrap()["ok"].clone())
            .collect::<Vec<_>>(),
        [false, true, false, false]
    );
}

#[test]
fn a_folders_maps_come_in_the_order_of_their_numbers() {
    let project = Project::new();
    for name in ["level10", "level1", "level2"] {
        project.write(&format!("maps/{name}.cub"), format!("{HEADER}{COURSE}"));
    }
    let output = project.server(&["check", "--json", "maps"]);
    let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let names: Vec<_> = lines.map(|line| line.unwrap()["name"].take()).collect();
    assert_eq!(names, ["level1", "level2", "level10"]);
}

#[test]
fn a_bundled_levels_full_name_means_that_level_whatever_the_working_folder_holds() {
    let project = Project::new();
    let stems: Vec<_> = cubrace_assets::campaign(&cubrace::BUNDLE)
        .iter()
        .map(MapRef::to_string)
        .collect();
    let mine = format!("NAME Mine\n{HEADER}{COURSE}");
    fs::create_dir(project.path(&stems[1])).unwrap();
    project
        .write(&stems[0], &mine)
        .write(&format!("{}/a.cub", stems[1]), &mine);
    let name = |argument: &str| {
        let output = project.server(&["check", "--json", "--lenient", argument]);
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["name"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    for stem in &stems[..2] {
        assert_ne!(name(stem), "Mine");
        assert_eq!(name(&format!("./{stem}")), "Mine");
    }
}

#[test]
fn a_title_that_is_not_utf8_opens_with_a_warning() {
    let project = Project::new();
    project.write(
        "a.cub",
        [
            b"# \xe9\nNAME Caf\xe9\n",
            HEADER.as_bytes(),
            COURSE.as_bytes(),
        ]
        .concat(),
    );
    let report: Value =
        serde_json::from_slice(&project.server(&["check", "--json", "a.cub"]).stdout).unwrap();
    let [warning] = &report["warnings"].as_array().unwrap()[..] else {
        panic!("{report}")
    };
    assert_eq!(
        (&report["ok"], &warning["line"], &warning["column"]),
        (&json!(true), &json!(2), &json!(9))
    );
    assert_contains_all(
        warning["message"].as_str().unwrap(),
        &["save the file as UTF-8"],
    );
}

#[test]
fn an_images_format_is_told_by_its_content() {
    let project = Project::new();
    // Without it the folder is only guessed to be a project, and the level gets no JPEG.
    project.write("Makefile", "");
    project.write_texture("jpeg.png", 8, ImageFormat::Jpeg);
    project.write_texture("bmp.xpm", 8, ImageFormat::Bmp);
    project
        .write("tex/xpm.png", r#""1 1 1 1" ". c #C86432" ".""#)
        .write("tex/text.png", "hello");
    for name in ["jpeg.png", "bmp.xpm", "xpm.png"] {
        let loaded = project.load(&format!("{}{COURSE}", HEADER.replace("wall.png", name)));
        let [LevelImage::Pixels(bitmap)] = loaded.level.images() else {
            panic!("{name} gave no pixels")
        };
        assert!(
            bitmap
                .pixel(0, 0)
                .iter()
                .zip([200, 100, 50, 255])
                .all(|(a, b)| a.abs_diff(b) <= 2),
            "{name}"
        );
    }
    let unused = project.check(&format!("{HEADER}S tex/text.png\n{COURSE}"), &[]);
    assert_contains_all(
        unused["errors"][0]["message"].as_str().unwrap(),
        &["not an XPM, PNG, BMP or JPEG"],
    );
}

#[test]
fn large_images_are_scaled_down_without_fringes_until_the_level_fits() {
    let project = Project::new();
    let stripes = RgbaImage::from_fn(1024, 512, |x, _| {
        Rgba(if x % 2 == 0 {
            [0, 255, 0, 0]
        } else {
            [200, 0, 0, 255]
        })
    });
    stripes.save(project.path("tex/stripes.png")).unwrap();
    let loaded = project.load(&format!(
        "{}{COURSE}",
        HEADER.replace("wall.png", "stripes.png")
    ));
    let [LevelImage::Pixels(bitmap)] = loaded.level.images() else {
        panic!("no pixels")
    };
    assert_eq!(
        (bitmap.width, bitmap.height, bitmap.pixel(9, 9)),
        (512, 256, [200, 0, 0, 128])
    );

    let frames = limits::MAX_PIXELS / (512 * 512) + 2;
    for frame in 0..frames {
        project.write_texture(&format!("{frame}.bmp"), 512, ImageFormat::Bmp);
    }
    let paths: String = (0..frames)
        .map(|frame| format!(" tex/{frame}.bmp"))
        .collect();
    let crowded = project.load(&format!("{HEADER}TILE K sprite{paths}\n{COURSE}"));
    assert_eq!(crowded.level.images().len(), frames + 1);
}

#[test]
fn a_plot_shows_the_route_or_the_leak() {
    let project = Project::new();
    let has = |map: &str, colour| {
        project.check(&format!("{HEADER}{map}"), &["--plot", "plot.png"]);
        image::open(project.path("plot.png"))
            .unwrap()
            .into_rgb8()
            .pixels()
            .any(|pixel| pixel.0 == colour)
    };
    let route = [60, 140, 255];
    let mark = [255, 0, 0];
    let leaky = "1111\n1N00\n1111";
    assert_eq!(
        [
            has(COURSE, route),
            has(COURSE, mark),
            has(leaky, route),
            has(leaky, mark)
        ],
        [true, false, false, true]
    );
    expect_error(&project.write("b.cub", "mine").server(&[
        "check",
        "--plot",
        "b.cub",
        "maps/a.cub",
    ]));
    assert_eq!(fs::read(project.path("b.cub")).unwrap(), b"mine");
}

#[cfg(target_os = "linux")]
#[test]
fn what_is_past_a_limit_is_refused_in_little_memory() {
    let project = Project::new();
    let with_image = |name| format!("{}{COURSE}", HEADER.replace("wall.png", name));
    project.write("wide.cub", format!("{HEADER}{}", "1".repeat(1 << 20)));
    project.write(
        "sparse.cub",
        format!("{HEADER}{}{}1", "1".repeat(16_000), "\n".repeat(16_000)),
    );
    project.write("tall.cub", format!("{HEADER}{}", "1\n".repeat(1 << 20)));
    project
        .write("xpm.cub", with_image("a.xpm"))
        .write("tex/a.xpm", r#""99999 99999 1 1" ". c red""#);
    project
        .write("hollow.cub", with_image("b.xpm"))
        .write("tex/b.xpm", r#""8192 8192 4000000 8""#);
    project.write("png.cub", with_image("long.png"));
    RgbImage::new(8193, 1)
        .save(project.path("tex/long.png"))
        .unwrap();
    fs::File::create(project.path("huge.cub"))
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    assert!(
        Command::new("mkfifo")
            .arg(project.path("pipe.cub"))
            .status()
            .unwrap()
            .success()
    );

    for (map, cause) in [
        ("wide.cub", "16384 cells on a side"),
        ("tall.cub", "16384 cells on a side"),
        ("sparse.cub", "16000000 cells"),
        ("xpm.cub", "99999×99999 pixels"),
        ("hollow.cub", "colour number 1 is missing"),
        ("png.cub", "8193×1 pixels"),
        ("huge.cub", "larger than 32 MiB"),
        ("pipe.cub", "not a regular file"),
    ] {
        let capped = [
            "-c",
            r#"ulimit -v 200000 && exec "$@""#,
            "sh",
            env!("CARGO_BIN_EXE_server"),
            "check",
            map,
        ];
        let output = Command::new("sh")
            .args(capped)
            .current_dir(project.path(""))
            .output()
            .unwrap();
        assert_contains_all(&expect_error(&output), &[cause]);
    }
}

//! A whole contest behind nginx, with TLS and a prefix.

use std::net::TcpListener;
use std::process::{Child, Command};

use serde_json::Value;

use crate::common::{Desk, Run, installed, shipped};
use crate::serve::eventually;
use crate::serve::rig::*;

const BOTS: [(&str, &str); 5] = [
    ("python3", "python/main.py"),
    ("node", "javascript/main.js"),
    ("cc", "c/main.c"),
    ("rustc", "rust/main.rs"),
    ("javac", "java/Main.java"),
];

struct Nginx(Child);

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port()
}

/// Starts nginx on `port`, with the manual's `location` leading to `upstream`.
fn start_nginx(desk: &Desk, port: u16, upstream: &str) -> Nginx {
    let request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=cup -addext subjectAltName=IP:127.0.0.1";
    Run::from(
        Command::new("openssl")
            .args(request.split(' '))
            .current_dir(desk.path(""))
            .output()
            .unwrap(),
    )
    .ok();
    let manual = std::fs::read_to_string(shipped("docs/organisers/serve.md")).unwrap();
    let location = manual
        .split("```nginx")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap()
        .replace("127.0.0.1:8080", upstream);
    let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path {kind};"))
        .concat();
    let server = format!(
        "listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; {location}"
    );
    let process = "daemon off; master_process off; pid nginx.pid; events {}";
    let config = desk.write(
        "nginx.conf",
        format!("{process} http {{ access_log off; {folders} server {{ {server} }} }}"),
    );
    Nginx(
        Command::new("nginx")
            .args(["-e", "nginx.log", "-c"])
            .arg(config)
            .arg("-p")
            .arg(desk.path(""))
            .spawn()
            .unwrap(),
    )
}

#[test]
#[expect(
    clippy::too_many_lines,
    reason = "it follows one contest from start to end"
)]
fn bots_in_five_languages_go_from_invitation_to_a_final_that_verifies() {
    if !["nginx", "curl", "openssl"]
        .into_iter()
        .chain(BOTS.map(|bot| bot.0))
        .all(installed)
    {
        return;
    }
    let desk = Desk::new();
    let scriptbot = |arguments: &str| {
        let mut command = desk.command();
        command.args(arguments.split(' '));
        command
    };
    let run = |arguments: &str| Run::from(scriptbot(arguments).output().unwrap()).ok();
    let port = free_port();
    let url = format!("https://127.0.0.1:{port}/cup/");
    desk.write(
        "contest.toml",
        format!("{TERMS}deadline = '2998-01-01'\nupload_size = '1M'\nhouse = ['builtin:warrior']"),
    );
    let listen = format!("127.0.0.1:{}", free_port());
    let served = Served::of(
        &desk,
        scriptbot(&format!(
            "serve cup --contest contest.toml --listen {listen} --url {url}"
        )),
    );
    let _nginx = start_nginx(&desk, port, &listen);
    // It gives the answer's body, and then its status.
    let curl = |path: &str, arguments: &[&str]| {
        let mut command = Command::new("curl");
        command
            .args([
                "-s",
                "--noproxy",
                "*",
                "--cacert",
                "cert.pem",
                "-w",
                "%{http_code}",
            ])
            .args(arguments);
        Run::from(
            command
                .arg(format!("{url}{path}"))
                .current_dir(desk.path(""))
                .output()
                .unwrap(),
        )
        .stdout
    };
    let shows = |path: &str, arguments: &[&str], text: &str| {
        eventually(|| {
            let page = curl(path, arguments);
            if page.contains(text) {
                Ok(page)
            } else {
                Err(format!("`{text}` is not in {page}"))
            }
        })
    };
    shows("task.html", &[], "Winter Cup");

    let invited: Value = run("invite cup Ada Bob Cy Dee Eve --json").json();
    let bearer = |nth: usize| {
        format!(
            "Authorization: Bearer {}",
            invited[nth]["token"].as_str().unwrap()
        )
    };
    let upload = |nth: usize| {
        let file = shipped("bots").join(BOTS[nth].1);
        let path = format!(
            "api/submissions?file={}",
            file.file_name().unwrap().display()
        );
        assert!(
            curl(
                &path,
                &[
                    "-H",
                    &bearer(nth),
                    "--data-binary",
                    &format!("@{}", file.display())
                ]
            )
            .ends_with("202")
        );
        shows("api/submissions", &["-H", &bearer(nth)], "\"playing\"");
    };
    for entrant in 0..4 {
        upload(entrant);
    }
    let link = format!("token={}", invited[0]["link"].as_str().unwrap());
    assert!(curl("login", &["--data-urlencode", &link, "-c", "jar"]).ends_with("303"));
    shows(
        "me.html",
        &["-b", "jar", "-b", "städt=Köln"],
        "Place in the ladder",
    );
    desk.write("large", vec![b'x'; 2 << 20]);
    for (header, status) in [
        (bearer(0), "413"),
        ("Authorization: Bearer wrong".to_owned(), "401"),
    ]
    .iter()
    .cycle()
    .take(20)
    {
        let answer = curl(
            "api/submissions?file=bot.py",
            &["-H", header, "--data-binary", "@large"],
        );
        assert!(answer.ends_with(status), "{answer}");
    }

    desk.write("amended.toml", "rounds = 5\nmaps = ['maze']");
    run("contest amend cup --contest amended.toml --why longer");
    run("contest extend cup Eve --until 2999-01-01 --why ill");
    run("contest close cup");
    served.stop();
    let served = Served::of(&desk, scriptbot("serve cup"));
    upload(4);
    run("contest extend cup Eve --until none --why done");
    let page = shows("final/index.html", &[], "Its seal is");
    let seal = &page.split("Its seal is ").nth(1).unwrap()[..64];
    run(&format!("replay verify cup/final --seal {seal}")).prints("the standings of 6 bots");
    shows("past/ladder-1/index.html", &[], "superseded");
    served.stop();
}

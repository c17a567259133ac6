//! Reaching the server, and keeping its secrets.

use std::process::Command;

use crate::cluster::rig::{Process, Rig};
use crate::common::{Desk, Run, installed};
use crate::tournaments::field::*;

const DUEL: &str = "tournament builtin:idle builtin:random --games 2 --rounds 1 --out results";

#[test]
fn an_unreachable_server_is_an_error_that_shows_no_password() {
    let port = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port();
    for command in ["worker", DUEL] {
        let run = Desk::new().run(&format!(
            "{command} --nats nats://ann:hunter2@127.0.0.1:{port}"
        ));
        assert!(
            !run.exits(2)
                .complains(&format!("cannot connect to nats://127.0.0.1:{port}"))
                .stderr
                .contains("hunter2")
        );
    }
}

#[test]
fn a_server_without_jetstream_is_told_apart() {
    let Some(rig) = Rig::new("") else { return };
    Run::from(rig.command(DUEL).output().unwrap())
        .exits(2)
        .complains("nats-server -js");
}

#[test]
fn a_wrong_password_is_refused_and_the_right_one_reaches_no_bot_replay_or_log() {
    let Some(rig) = Rig::new("-js --user ann --pass s3cr@t") else {
        return;
    };
    let login = |password: &str| rig.url().replace("//", &format!("//ann:{password}@"));
    for command in ["worker", DUEL] {
        let run = rig
            .desk
            .run(&format!("{command} --nats {}", login("guess")));
        assert!(
            !run.exits(2)
                .complains("check the user and password")
                .stderr
                .contains("guess")
        );
    }
    enter(&rig.desk, "nosy", "env >&2\necho PASS\n");
    let worker = Process::start(
        &rig.desk,
        rig.command("worker")
            .env("NATS_USER", "ann")
            .env("NATS_PASSWORD", "s3cr@t"),
    );
    let league = format!(
        "tournament bots builtin:idle --games 1 --rounds 1 --out results --nats {}",
        login("s3cr%40t")
    );
    let run = rig.desk.run(&league).ok();
    let replay = format!("{:?}", records(&replays(&rig.desk, "results")[0]));
    assert!(replay.contains("SCRIPTBOT_SEED"));
    let database =
        String::from_utf8_lossy(&std::fs::read(rig.desk.path("results/tournament.db")).unwrap())
            .into_owned();
    assert!(
        [replay, database, run.stdout, run.stderr, worker.log()]
            .iter()
            .all(|text| !text.contains("s3cr"))
    );
}

#[test]
fn a_token_is_taken_from_the_url_or_the_environment() {
    let Some(rig) = Rig::new("-js --auth t0ken") else {
        return;
    };
    let login = |token: &str| rig.url().replace("//", &format!("//{token}@"));
    assert!(
        !rig.desk
            .run(&format!("{DUEL} --nats {}", login("guess")))
            .exits(2)
            .stderr
            .contains("guess")
    );
    let _worker = Process::start(&rig.desk, rig.command("worker").env("NATS_TOKEN", "t0ken"));
    assert!(
        !rig.desk
            .run(&format!("{DUEL} --nats {}", login("t0ken")))
            .ok()
            .stderr
            .contains("t0ken")
    );
}

#[test]
fn only_the_nkey_that_the_server_knows_gets_in() {
    // Made from the bytes 7, 7, 7… and 8, 8, 8…, for this test alone.
    let public = "UDVEU3DD4KOFECV66VIHWEZOYX4ZKR3WV27L464SIIPOU2IUI3JCYSJF";
    let desk = Desk::new();
    desk.write(
        "known.nk",
        "SUAAOBYHA4DQOBYHA4DQOBYHA4DQOBYHA4DQOBYHA4DQOBYHA4DQOBZ5FE\n",
    );
    desk.write(
        "other.nk",
        "SUAAQCAIBAEAQCAIBAEAQCAIBAEAQCAIBAEAQCAIBAEAQCAIBAEAQCHYGE\n",
    );
    desk.write(
        "server.conf",
        format!("authorization {{ users = [{{ nkey: {public} }}] }}"),
    );
    let Some(rig) = Rig::at(desk, "-js -c server.conf") else {
        return;
    };
    assert!(
        !rig.start(&format!("{DUEL} --nats-nkey other.nk"))
            .ends(2)
            .contains("SUA")
    );
    let _worker = rig.start("worker --nats-nkey known.nk");
    rig.start(&format!("{DUEL} --nats-nkey known.nk")).ends(0);
}

#[test]
fn only_a_credentials_file_from_an_account_that_the_server_knows_gets_in() {
    let desk = Desk::new();
    desk.write("server.conf", include_str!("operator/server.conf"));
    desk.write("known.creds", include_str!("operator/known.creds"));
    desk.write("other.creds", include_str!("operator/other.creds"));
    let Some(rig) = Rig::at(desk, "-js -c server.conf") else {
        return;
    };
    assert!(
        !rig.start(&format!("{DUEL} --nats-creds other.creds"))
            .ends(2)
            .contains("SUA")
    );
    assert!(
        rig.start(&format!("{DUEL} --nats-creds server.conf"))
            .ends(2)
            .contains("is no NATS credentials file")
    );
    let _worker = Process::start(
        &rig.desk,
        rig.command("worker").env("NATS_CREDS", "known.creds"),
    );
    rig.start(&format!("{DUEL} --nats-creds known.creds"))
        .ends(0);
}

#[test]
fn tls_needs_the_servers_authority_and_the_clients_certificate() {
    if !installed("openssl") {
        return;
    }
    let desk = Desk::new();
    let new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1";
    let leaf = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1";
    for files in [
        "-subj /CN=ca -keyout ca.key -out ca.pem",
        &format!("-subj /CN=hub -keyout hub.key -out hub.pem {leaf}"),
    ] {
        let mut openssl = Command::new("openssl");
        Run::from(
            openssl
                .args(format!("{new} {files}").split(' '))
                .current_dir(desk.path(""))
                .output()
                .unwrap(),
        )
        .ok();
    }
    let Some(rig) = Rig::at(
        desk,
        "-js --tlsverify --tlscert hub.pem --tlskey hub.key --tlscacert ca.pem",
    ) else {
        return;
    };
    rig.start(DUEL).ends(2);
    rig.start(&format!("{DUEL} --nats-ca ca.pem")).ends(2);
    let tls = "--nats-ca ca.pem --nats-cert hub.pem --nats-key hub.key";
    let _worker = rig.start(&format!("worker {tls}"));
    rig.start(&format!("{DUEL} {tls}")).ends(0);
}

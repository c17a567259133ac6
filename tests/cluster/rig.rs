//! A server, workers and coordinators in the background.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use serde_json::Value;

use crate::common::{Desk, installed, seeded};
use crate::tournaments::field::{records, replays, wait_until};

/// A process that is killed when dropped. Its standard output and error go to one file.
pub struct Process {
    child: Child,
    log: PathBuf,
}

/// A temporary folder with a NATS server of its own.
pub struct Rig {
    server: Option<Process>,
    pub port: String,
    pub desk: Desk,
}

/// A connection that speaks the server's text protocol.
pub struct Client(BufReader<TcpStream>);

impl Client {
    pub fn publish(&mut self, subject: &str, payload: &[u8]) {
        let head = format!("PUB {subject} {}\r\n", payload.len());
        self.0
            .get_mut()
            .write_all(&[head.as_bytes(), payload, b"\r\n"].concat())
            .unwrap();
    }

    /// The subject and the first line of the next message.
    pub fn receive(&mut self) -> (String, String) {
        (
            self.line("MSG ").split(' ').nth(1).unwrap().to_owned(),
            self.line(""),
        )
    }

    /// The next line that begins with `start`.
    fn line(&mut self, start: &str) -> String {
        (&mut self.0)
            .lines()
            .map(Result::unwrap)
            .find(|line| line.starts_with(start))
            .unwrap()
    }
}

impl Process {
    pub fn start(desk: &Desk, command: &mut Command) -> Process {
        static LOGS: AtomicU32 = AtomicU32::new(0);
        let log = desk.path(&format!("{}.log", LOGS.fetch_add(1, Ordering::Relaxed)));
        let file = File::create(&log).unwrap();
        Process {
            child: command
                .stdout(file.try_clone().unwrap())
                .stderr(file)
                .spawn()
                .unwrap(),
            log,
        }
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    /// Waits until its log has `text`.
    #[track_caller]
    pub fn says(&self, text: &str) {
        wait_until(|| self.log().contains(text));
    }

    /// Waits for it to end with `status`, and gives its log.
    #[track_caller]
    pub fn ends(mut self, status: i32) -> String {
        wait_until(|| self.child.try_wait().unwrap().is_some());
        assert_eq!(
            self.child.wait().unwrap().code(),
            Some(status),
            "{}",
            self.log()
        );
        self.log()
    }

    pub fn interrupt(&self) {
        Command::new("kill")
            .args(["-INT", &self.child.id().to_string()])
            .status()
            .unwrap();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("--- {}\n{}", self.log.display(), self.log());
        }
    }
}

impl Rig {
    /// A folder with a server in it, started with `flags`; `None` if none is installed.
    pub fn new(flags: &str) -> Option<Rig> {
        Rig::at(Desk::new(), flags)
    }

    pub fn at(desk: Desk, flags: &str) -> Option<Rig> {
        if !installed("nats-server") {
            return None;
        }
        // The port -1 has the server choose a free one.
        let mut rig = Rig {
            server: None,
            port: "-1".to_owned(),
            desk,
        };
        rig.start_server(flags);
        Some(rig)
    }

    pub fn start_server(&mut self, flags: &str) {
        let mut command = Command::new("nats-server");
        command
            .args(["-a", "127.0.0.1", "-p", &self.port, "-sd", "store"])
            .args(flags.split_whitespace());
        let server = Process::start(&self.desk, command.current_dir(self.desk.path("")));
        server.says("Server is ready");
        let log = server.log();
        self.port = log
            .split("connections on 127.0.0.1:")
            .nth(1)
            .unwrap()
            .lines()
            .next()
            .unwrap()
            .to_owned();
        self.server = Some(server);
    }

    pub fn kill_server(&mut self) {
        self.server = None;
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    /// A client of the server's text protocol that listens to `subject`.
    pub fn listen(&self, subject: &str) -> Client {
        let mut socket = TcpStream::connect(format!("127.0.0.1:{}", self.port)).unwrap();
        socket
            .set_read_timeout(Some(Duration::from_secs(120)))
            .unwrap();
        write!(
            socket,
            "CONNECT {{\"verbose\":false}}\r\nSUB {subject} 1\r\nPING\r\n"
        )
        .unwrap();
        let mut client = Client(BufReader::new(socket));
        client.line("PONG");
        client
    }

    /// The answer of JetStream's API to the question `subject`.
    pub fn ask(&self, subject: &str) -> Value {
        let mut client = self.listen("answer");
        client.publish(&format!("$JS.API.{subject} answer"), b"");
        serde_json::from_str(&client.receive().1).unwrap()
    }

    /// The binary with `arguments` and `--nats`.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.desk.command();
        command
            .args(seeded(&arguments.split_whitespace().collect::<Vec<_>>()))
            .args(["--nats", &self.url()]);
        command
    }

    pub fn start(&self, arguments: &str) -> Process {
        Process::start(&self.desk, &mut self.command(arguments))
    }

    /// A one-job worker that has connected. It runs in an empty folder, and so sees none of the tournament's files.
    pub fn worker(&self, name: &str) -> Process {
        let home = self.desk.path(name);
        fs::create_dir_all(&home).unwrap();
        let mut command = self.command(&format!("worker --jobs 1 --name {name}"));
        let worker = Process::start(
            &self.desk,
            command.current_dir(&home).env("XDG_CACHE_HOME", &home),
        );
        worker.says("waiting for matches");
        worker
    }

    /// The standings of the tournament in `out`, and the digests of its matches.
    fn results(&self, out: &str) -> (String, Vec<Value>) {
        let mut digests = Vec::new();
        for replay in replays(&self.desk, out) {
            digests.push(records(&replay).pop().unwrap()["digest"].clone());
        }
        (self.desk.read(&format!("{out}/standings.json")), digests)
    }

    /// Checks that the tournament in `out` is the one that `arguments` give on this machine alone.
    #[track_caller]
    pub fn equals_local(&self, out: &str, arguments: &str) {
        let local = format!("{out}-local");
        self.desk.run(&format!("{arguments} --out {local}")).ok();
        assert_eq!(self.results(out), self.results(&local));
        self.desk.run(&format!("replay verify {out}")).ok();
    }
}

//! How to reach a NATS server. It has no `Debug`, so that a password cannot stray into a message.

use std::path::PathBuf;

/// The flags that `tournament`, `serve` and `worker` share.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Cluster", about = None, long_about = None)]
pub(crate) struct NatsOptions {
    /// The NATS server, as nats://HOST:4222 or tls://HOST:4222. A login goes before the host, as USER:PASSWORD@ or
    /// TOKEN@, or in NATS_USER and NATS_PASSWORD, or NATS_TOKEN
    #[arg(long = "nats", value_name = "URL")]
    pub(crate) url: Option<String>,
    /// A NATS credentials file
    #[arg(
        long = "nats-creds",
        value_name = "FILE",
        env = "NATS_CREDS",
        hide_env_values = true
    )]
    pub(super) creds: Option<PathBuf>,
    /// A file that holds an NKey seed
    #[arg(
        long = "nats-nkey",
        value_name = "FILE",
        env = "NATS_NKEY",
        hide_env_values = true
    )]
    pub(super) nkey: Option<PathBuf>,
    /// The certificate authority of the server, in PEM [default: the system's]
    #[arg(
        long = "nats-ca",
        value_name = "FILE",
        env = "NATS_CA",
        hide_env_values = true
    )]
    pub(super) ca: Option<PathBuf>,
    /// A client certificate, in PEM
    #[arg(
        long = "nats-cert",
        value_name = "FILE",
        env = "NATS_CERT",
        hide_env_values = true,
        requires = "key"
    )]
    pub(super) cert: Option<PathBuf>,
    /// The client certificate's key, in PEM
    #[arg(
        long = "nats-key",
        value_name = "FILE",
        env = "NATS_KEY",
        hide_env_values = true,
        requires = "cert"
    )]
    pub(super) key: Option<PathBuf>,
}

/// A user and a password, or a token alone.
#[cfg(feature = "cluster")]
pub(super) type Login = (String, Option<String>);

#[cfg(feature = "cluster")]
impl NatsOptions {
    /// The URL, or the comma-separated URLs, without a login; and the first login that they had.
    pub(super) fn split(&self) -> (String, Option<Login>) {
        const SCHEMES: [&str; 6] = [
            "nats://", "tls://", "ws://", "wss://", "http://", "https://",
        ];
        let urls = self.url.as_deref().unwrap_or_default().trim();
        // A password may hold a comma or an `@`, so a new URL begins only at a scheme.
        let urls = urls
            .replace(",nats://", "\nnats://")
            .replace(",tls://", "\ntls://");
        let mut login = None;
        let mut addresses = Vec::new();
        for url in urls.lines() {
            let scheme = SCHEMES.into_iter().find(|scheme| url.starts_with(scheme));
            let mut host = &url[scheme.map_or(0, str::len)..];
            if let Some((secret, after)) = host.rsplit_once('@') {
                host = after;
                login.get_or_insert(match secret.split_once(':') {
                    Some((user, password)) => (unescape(user), Some(unescape(password))),
                    None => (unescape(secret), None),
                });
            }
            addresses.push(format!("{}{host}", scheme.unwrap_or("nats://")));
        }
        (addresses.join(","), login)
    }
}

/// Undoes a URL's `%40`.
#[cfg(feature = "cluster")]
fn unescape(text: &str) -> String {
    percent_encoding::percent_decode_str(text)
        .decode_utf8_lossy()
        .into_owned()
}

#[cfg(all(test, feature = "cluster"))]
mod tests {
    use super::*;

    fn split(url: &str) -> (String, Option<Login>) {
        let options = NatsOptions {
            url: Some(url.into()),
            creds: None,
            nkey: None,
            ca: None,
            cert: None,
            key: None,
        };
        options.split()
    }

    #[test]
    fn a_login_is_taken_out_of_the_address() {
        assert_eq!(split("hub:4222"), ("nats://hub:4222".into(), None));
        assert_eq!(
            split("tls://t0ken@hub"),
            ("tls://hub".into(), Some(("t0ken".into(), None)))
        );
        let login = Some(("ann".into(), Some("p@s,s:/ 100%".into())));
        assert_eq!(
            split("nats://ann:p@s,s:%2F%20100%@a:1,nats://ann:x@b:2"),
            ("nats://a:1,nats://b:2".into(), login)
        );
    }
}

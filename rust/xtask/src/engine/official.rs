//! The official release of Godot, checked against its published checksum.

use std::env::consts::{ARCH, OS};
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};
use zip::ZipArchive;

use crate::cache;

const RELEASES: &str = "https://github.com/godotengine/godot/releases/download";
const VERSION: &str = "4.6.3-stable";
const CHECKSUMS: &str = "SHA512-SUMS.txt";
const DOWNLOAD_TIME_LIMIT: Duration = Duration::from_secs(30 * 60);
const DOWNLOAD_BYTE_LIMIT: u64 = 1 << 30;

/// The release for one platform.
struct Release {
    archive: String,
    /// The editor's path inside the archive.
    editor: String,
}

/// Returns the editor's path.
pub fn install(cache: &Path) -> Result<PathBuf> {
    Release::for_platform(OS, ARCH)?.install(&format!("{RELEASES}/{VERSION}"), cache)
}

impl Release {
    fn for_platform(os: &str, architecture: &str) -> Result<Self> {
        let stem = format!("Godot_v{VERSION}");
        let (platform, editor) = match (os, architecture) {
            ("linux", "x86_64") => ("linux.x86_64", format!("{stem}_linux.x86_64")),
            ("windows", "x86_64") => ("win64.exe", format!("{stem}_win64_console.exe")),
            ("macos", _) => ("macos.universal", "Godot.app/Contents/MacOS/Godot".to_owned()),
            _ => bail!("xtask knows no release for {os} on {architecture}"),
        };
        Ok(Self { archive: format!("{stem}_{platform}.zip"), editor })
    }

    fn install(&self, folder_url: &str, cache: &Path) -> Result<PathBuf> {
        let Self { archive, editor } = self;
        let home = cache.join(format!("godot-{VERSION}"));
        cache::install_once(&home, |staging| {
            let checksums = String::from_utf8(download(&format!("{folder_url}/{CHECKSUMS}"))?)?;
            let published = checksum_of(archive, &checksums)
                .with_context(|| format!("{CHECKSUMS} does not list {archive}"))?;
            let bytes = download(&format!("{folder_url}/{archive}"))?;
            ensure!(sha512(&bytes) == published, "{archive} does not match its published checksum");
            ZipArchive::new(Cursor::new(bytes))?.extract(staging)?;
            ensure!(staging.join(editor).is_file(), "{archive} does not hold {editor}");
            Ok(())
        })?;
        Ok(home.join(editor))
    }
}

fn download(url: &str) -> Result<Vec<u8>> {
    let request = ureq::get(url).config().timeout_global(Some(DOWNLOAD_TIME_LIMIT)).build();
    request
        .call()
        .and_then(|mut response| response.body_mut().with_config().limit(DOWNLOAD_BYTE_LIMIT).read_to_vec())
        .with_context(|| format!("cannot download {url}"))
}

fn checksum_of<'a>(file: &str, checksums: &'a str) -> Option<&'a str> {
    let mut entries = checksums.lines().filter_map(|line| line.split_once(' '));
    entries.find(|(_, name)| name.trim() == file).map(|(checksum, _)| checksum)
}

fn sha512(bytes: &[u8]) -> String {
    hex::encode(Sha512::digest(bytes))
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;
    use std::thread;

    use zip::write::{SimpleFileOptions, ZipWriter};

    use super::*;

    const EDITOR_BYTES: &[u8] = b"an editor";

    fn linux() -> Release {
        Release::for_platform("linux", "x86_64").unwrap()
    }

    fn archive_holding(name: &str) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(0o755)).unwrap();
        zip.write_all(EDITOR_BYTES).unwrap();
        zip.finish().unwrap().into_inner()
    }

    fn found(body: &[u8]) -> Vec<u8> {
        let head = format!("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len());
        [head.as_bytes(), body].concat()
    }

    fn checksums(release: &Release, archive: &[u8]) -> Vec<u8> {
        let name = &release.archive;
        found(format!("{}  mono_{name}\n{}  {name}\n", sha512(b"another"), sha512(archive)).as_bytes())
    }

    /// Installs from a loopback server that gives these raw answers in turn.
    fn install_from(release: &Release, answers: Vec<Vec<u8>>, cache: &Path) -> Result<PathBuf> {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let paths = [CHECKSUMS.to_owned(), release.archive.clone()];
        thread::spawn(move || {
            for (answer, path) in answers.iter().zip(paths) {
                let (mut stream, _) = listener.accept().unwrap();
                let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                assert_eq!(request[0], format!("GET /{path} HTTP/1.1"));
                stream.write_all(answer).unwrap();
            }
        });
        release.install(&url, cache)
    }

    fn assert_refused(answers: Vec<Vec<u8>>, reason: &str) {
        let cache = tempfile::tempdir().unwrap();
        let error = format!("{:#}", install_from(&linux(), answers, cache.path()).unwrap_err());
        assert!(error.contains(reason), "{error}");
        let mut left = fs::read_dir(cache.path()).unwrap();
        assert!(!left.any(|entry| entry.unwrap().path().is_dir()), "a failed install left a folder");
    }

    #[test]
    fn each_platforms_editor_is_installed_and_then_found_offline() {
        for (os, architecture) in [("linux", "x86_64"), ("windows", "x86_64"), ("macos", "aarch64")] {
            let cache = tempfile::tempdir().unwrap();
            let release = Release::for_platform(os, architecture).unwrap();
            let archive = archive_holding(&release.editor);
            let answers = vec![checksums(&release, &archive), found(&archive)];
            let editor = install_from(&release, answers, cache.path()).unwrap();
            assert_eq!(fs::read(&editor).unwrap(), EDITOR_BYTES);
            #[cfg(unix)]
            assert_ne!(std::os::unix::fs::MetadataExt::mode(&editor.metadata().unwrap()) & 0o100, 0);
            assert_eq!(install_from(&release, Vec::new(), cache.path()).unwrap(), editor);
        }
    }

    #[test]
    fn a_wrong_checksum_is_refused() {
        let archive = archive_holding(&linux().editor);
        assert_refused(vec![checksums(&linux(), b"other bytes"), found(&archive)], "published checksum");
    }

    #[test]
    fn a_truncated_download_is_refused() {
        let archive = archive_holding(&linux().editor);
        let mut answer = found(&archive);
        answer.truncate(answer.len() - archive.len() / 2);
        assert_refused(vec![checksums(&linux(), &archive), answer], "cannot download");
    }

    #[test]
    fn an_archive_with_no_published_checksum_is_refused() {
        assert_refused(vec![found(b"")], "does not list");
        assert_refused(vec![b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n".to_vec()], "404");
    }

    #[test]
    fn an_archive_without_the_editor_is_refused() {
        let archive = archive_holding("readme.txt");
        assert_refused(vec![checksums(&linux(), &archive), found(&archive)], "does not hold");
    }
}

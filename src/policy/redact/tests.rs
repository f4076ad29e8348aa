use super::*;
use crate::testing::{for_seeds, text_from};

fn clean(text: &str) -> String {
    Redactor::default().clean(text)
}

fn noise(random: &mut fastrand::Rng, alphabet: &str, length: usize) -> String {
    (0..length).map(|_| alphabet.as_bytes()[random.usize(..alphabet.len())] as char).collect()
}

/// `@N` stands for N random letters and digits, `#N` for hex digits, and `^N` for capitals.
const KINDS: &str = include_str!("../../../tests/support/secret-kinds.json");

/// A secret of one kind, and its random parts.
fn plant(random: &mut fastrand::Rng, kind: &str) -> (String, Vec<String>) {
    let (mut text, mut parts, mut rest) = (String::new(), Vec::new(), kind.chars().peekable());
    while let Some(mark) = rest.next() {
        let alphabet = match mark {
            _ if !rest.peek().is_some_and(char::is_ascii_digit) => "",
            '@' => "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789",
            '#' => "0123456789abcdef",
            '^' => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567",
            _ => "",
        };
        if alphabet.is_empty() {
            text.push(mark);
            continue;
        }
        let length = rest.by_ref().take(2).collect::<String>().parse().unwrap();
        parts.push(noise(random, alphabet, length));
        text += parts.last().unwrap();
    }
    (text, parts)
}

#[test]
fn every_kind_of_secret_is_masked_wherever_it_stands() {
    let mut random = fastrand::Rng::with_seed(7);
    for kind in &serde_json::from_str::<Vec<String>>(KINDS).unwrap() {
        for (before, after) in
            [("", ""), ("// é: ", "\nnext()"), ("+", " # note"), ("-", ""), ("log(\"a\\n", "\")")]
        {
            let (secret, parts) = plant(&mut random, kind);
            let line_start = if before.len() == 1 { before } else { "" };
            let secret = secret.replace('\n', &format!("\n{line_start}"));
            let text = format!("{before}{secret}{after}");
            let cleaned = clean(&text);
            assert!(parts.iter().all(|part| !cleaned.contains(part)), "{kind} left {cleaned}");
            assert_eq!(cleaned.lines().count(), text.lines().count());
        }
    }
}

#[test]
fn ordinary_code_is_left_alone() {
    for code in [
        "const token = await getToken(request);",
        "password: string;",
        "secret: Uint8Array,",
        "let api_key = config.api_key2;",
        "password = os.environ[\"DB_PASSWORD\"]",
        "if (password === 'x1') {}",
        "password: \"Enter your password\"",
        "PASSWORD = \"password\"",
        "token: \"identifier\"",
        "API_KEY=${API_KEY}",
        "OPENAI_API_KEY=your_key_here",
        "secret: \"JWT_SECRET\"",
        "type Token = Base64Token",
        "commit 3f786850e387550fdab836ed7e6dc881de23001b",
        "class=\"sk-folding-cube-animation\"",
        "process.env.npm_package_config_some_long_option",
        "postgres://user:${PASSWORD}@db/app",
        "Basic authentication is off",
        "if (pem.startsWith('-----BEGIN PRIVATE KEY-----')) parse(pem);",
        "CACHE_KEY = \"user-profile\"",
        "Token::Ident => 1",
        "const ASIA_PACIFIC_REGION_2024 = 1",
        "token = nextToken2",
        "https://example.com:8443/a@b",
        "password:\n  \"type\": \"string\"",
    ] {
        assert_eq!(clean(code), code);
    }
}

#[test]
fn configured_keys_are_masked_whatever_they_look_like() {
    let redactor = Redactor::new(vec!["plain words".into(), "ollama".into()]);
    assert_eq!(
        redactor.clean("ollama said: bad key plain words."),
        "ollama said: bad key [REDACTED]."
    );
}

#[test]
fn an_excerpt_from_the_middle_of_a_key_is_masked() {
    let line = format!("{}\n", "QUJD".repeat(16));
    let lead_in = format!("-----BEGIN PRIVATE KEY-----\n{line}");
    assert_eq!(Redactor::default().redact_after(&lead_in, &line).as_str(), "[REDACTED]\n");
}

#[test]
fn any_text_keeps_its_lines_and_everything_that_is_not_masked() {
    for_seeds(|random| {
        let pieces = [
            "password",
            "token",
            "=",
            ":",
            "\"",
            "'",
            "\\",
            "\n",
            " ",
            "é",
            "sk-",
            "abcdEFGH12345678",
            "://",
            "@",
            "-----BEGIN PRIVATE KEY-----",
            "-----END",
            "Bearer ",
            "eyJ",
            ".",
            "<",
            ">",
        ];
        let text = text_from(random, &pieces, 30);
        for secret in scan::secrets(text.as_bytes()) {
            assert!(text.get(secret).is_some(), "{text:?}");
        }
        let cleaned = clean(&text);
        assert_eq!(cleaned.matches('\n').count(), text.matches('\n').count());
        assert!(cleaned.split(MASK).all(|kept| text.contains(kept)));
    });
}

#[test]
fn the_sieve_skips_no_word_that_would_give_a_secret() {
    let every_word = |text: &[u8], start: usize| {
        let first = start + text[start..].iter().position(|byte| sieve::is_word(*byte))?;
        Some(scan::run_end(text, first, sieve::is_word))
    };
    let kinds: Vec<String> = serde_json::from_str(KINDS).unwrap();
    let names = [assignments::PASSWORD_ENDINGS, assignments::KEY_ENDINGS, &["pass", "APIKEY"]];
    for_seeds(|random| {
        let name = random.choice(names.concat()).unwrap();
        let kind = &kinds[random.usize(..kinds.len())];
        let (secret, _) = plant(random, kind);
        let pieces = [name, &secret, "=", ": ", "\"h8Kq2Lm9Xw4Zp\"", " ", "\\n", ".", "a", "é"];
        let text = text_from(random, &pieces, 12);
        assert_eq!(scan::secrets(text.as_bytes()), scan::secrets_by(text.as_bytes(), every_word));
    });
}

#[test]
fn a_secret_that_is_judged_by_its_start_is_masked_to_its_end() {
    let long = "h8Kq2Lm9Xw4Zp".repeat(40);
    assert_eq!(clean(&format!("token={long} a")), "token=[REDACTED] a");
    assert_eq!(clean(&format!("whsec_{long}+{long} a")), "[REDACTED] a");
}

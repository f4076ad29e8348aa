use super::*;
use crate::testing::{for_seeds, text_from};

fn clean(text: &str) -> String {
    Redactor::default().clean(text)
}

fn noise(random: &mut fastrand::Rng, alphabet: &str, length: usize) -> String {
    (0..length).map(|_| alphabet.as_bytes()[random.usize(..alphabet.len())] as char).collect()
}

/// `@N` stands for N random letters and digits, `#N` for hex digits, and `^N` for capitals.
const KINDS: &[&str] = &[
    "sk-@48",
    "sk-proj-@64",
    "sk-ant-api03-@80",
    "sk-or-v1-#64",
    "gsk_@52",
    "xai-@80",
    "pplx-@48",
    "hf_@34",
    "AKIA^16",
    "ASIA^16",
    "AIza@35",
    "GOCSPX-@28",
    "ya29.@60",
    "dop_v1_#64",
    "dapi#32",
    "hvs.@40",
    "ghp_@36",
    "gho_@36",
    "ghs_@36",
    "github_pat_@22_@59",
    "glpat-@20",
    "npm_@36",
    "pypi-AgEI@60",
    "dckr_pat_@27",
    "xoxb-1234567890-@24",
    "xapp-1-@30",
    "sk_live_@24",
    "rk_live_@24",
    "whsec_@32",
    "SG.@22.@43",
    "SK#32",
    "#32-us12",
    "key-#32",
    "shpat_#32",
    "lin_api_@40",
    "123456789:@35",
    "eyJ@20.eyJ@40.@43",
    "AGE-SECRET-KEY-1^58",
    "https://hooks.slack.com/services/T0001/B0001/@24",
    "postgres://app:@16@db:5432/app",
    "redis://:@16@cache",
    "Authorization: Bearer @32",
    "Authorization: Basic @23=",
    "aws_secret_access_key = @20/7@18",
    "DB_PASSWORD=@16",
    "password: \"@16\"",
    "\"client_secret\": \"@32\"",
    "const API_KEY: &str = \"#32\";",
    "apiKey =\n    '#32'",
    "AccountKey=7@85==;",
    "x-api-key: #32",
    "?access_token=#40&a=1",
    "--password 7@15",
    "<password>7@15</password>",
    "{\\\"password\\\":\\\"@16\\\"}",
    "-----BEGIN RSA PRIVATE KEY-----\n@64\n@64\n-----END RSA PRIVATE KEY-----",
    "\"-----BEGIN PRIVATE KEY-----\\n@64\\n-----END PRIVATE KEY-----\\n\"",
    "-----BEGIN OPENSSH PRIVATE KEY-----\n@70\n@70",
];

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
    for kind in KINDS {
        for (before, after) in
            [("", ""), ("// é: ", "\nnext()"), ("+", " # note"), ("log(\"a\\n", "\")")]
        {
            let (secret, parts) = plant(&mut random, kind);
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

//! Fake keys are put together at run time, so that no scanner mistakes this file for a leak.

use std::borrow::Cow;

use fastrand::Rng;

use super::{MASK, mask, mask_ends};

/// Lines in which `⟦…⟧` marks what must be masked. `RANDOM` stands for 24 random letters and digits.
const MASKED: &str = r#"
my key is ⟦sk-RANDOM⟧.
密钥是⟦sk-proj-RANDOM_RANDOM⟧请保存
line one\n⟦ghp_RANDOM⟧
(⟦eyJRANDOM.eyJRANDOM.RANDOM⟧)
Use ⟦postgres://admin:hunter2@db.internal:5432/app⟧, please.
DATABASE_URL="⟦postgresql+asyncpg://app:p@ss/w#rd@db/app?ssl=true⟧"
数据库是⟦mongodb+srv://app:hunter2@cluster.example.net/app⟧。
⟦redis://:hunter2@cache:6379⟧
jdbc:⟦mysql://db/app?user=root&password=hunter⟧
git clone https://ada:⟦hunter2⟧@example.com/repo.git
git clone https://⟦RANDOM⟧@example.com/repo.git
https://example.com/v1?api_key=⟦RANDOM⟧&page=2
https://example.blob.example.net/a?sv=2024&sig=⟦RANDOM%3D⟧
https://hooks.slack.com/⟦services/T01/B01/RANDOM⟧
Server=db;User Id=sa;Password=⟦hunter⟧;Encrypt=true
Authorization: Bearer ⟦RANDOM⟧
curl -H "Authorization: Basic ⟦YWRhOnNlc2FtZQ==⟧" example.com
{"Authorization": "Bearer ⟦RANDOM⟧"}
send Bearer ⟦RANDOM⟧ with it
password=⟦swordfish⟧
password: ⟦swordfish⟧
**Password:** ⟦hunter2⟧
PGPASSWORD=⟦swordfish⟧ psql
mysql --password ⟦hunter2⟧ app
mysql -u root -p⟦swordfish⟧ app
mysqldump --user=root -p'⟦two words⟧' app
sshpass -p ⟦swordfish⟧ ssh -p 2222 ada@host
curl -s -u ada:⟦swordfish⟧ https://example.com
curl --user "ada:⟦swordfish⟧" https://example.com
МОЙ ПАРОЛЬ ⟦Qwerty123⟧
MI CONTRASEÑA ES ⟦abc12345⟧
dbPassword = '⟦two words⟧';
{"api_key": "⟦abcdef⟧", "user": "ada"}
{\"password\":\"⟦swordfish⟧\"}
{"password": "⟦a\"b⟧"}
config["client_secret"] = "⟦RANDOM⟧"
export DEPLOY_TOKEN=⟦abcdefgh⟧
aws_secret_access_key = ⟦RANDOM/RANDOM⟧
x-api-key: ⟦0123456789abcdef0123456789abcdef⟧
DB_PASSWORD=⟦supersecret⟧ API_KEY_PROD=⟦abc123⟧ MAPS_KEY=⟦abc123⟧
password = ⟦swordfish⟧
password: str = "⟦swordfish⟧"
<password>⟦swordfish⟧</password>
the key is ⟦0123456789abcdef0123456789abcdef⟧
My password is ⟦hunter2⟧.
My password is ⟦butterfly⟧.
my password is ⟦My$ecretKey!⟧
my password is ⟦swordfish⟧ and I like tea
My password is ⟦correct horse battery staple⟧.
The wifi password is "⟦blue whale⟧".
The password is ⟦swordfish⟧.
The password for my work laptop is ⟦Tr0ub4dor&3⟧, by the way.
I changed my password to ⟦Summer2024!⟧
my password's ⟦hunter2⟧
My password is: ⟦hunter2⟧
my API key is ⟦0123456789abcdef⟧
My PIN is ⟦4821⟧.
PIN code ⟦4821⟧
My seed phrase is ⟦abandon ability able about above absent absorb abstract absurd abuse access accident⟧.
My password was ⟦Hunt3r22⟧ but now it's ⟦Hunt3r33⟧
My passwords are ⟦Hunt3r22⟧ and ⟦Hunt3r33⟧
My login is ada and pass is ⟦Hunt3r22⟧
My 2FA secret is ⟦JBSWY3DPEHPK3PXP⟧
My recovery code is ⟦8F3K-22LM-9QPX-77AB⟧
My card is ⟦4111.1111.1111.1111⟧, exp 12/27, CVV ⟦737⟧
Cambié mi contraseña a ⟦Gato1234⟧
Mi clave es ⟦Gato1234⟧
Mon mdp est ⟦Chat1234⟧
我的密码改成了⟦abc12345⟧
docker login -u ada -p ⟦Hunt3r22⟧
redis-cli -h cache -a ⟦Hunt3r22⟧
CREATE USER ada IDENTIFIED BY '⟦Hunt3r22⟧';
| password | ⟦Hunt3r22⟧ |
暗証番号は⟦４８２１⟧です
パスワードは⟦ｈｕｎｔｅｒ２⟧です
⟦hunter2⟧ is my password.
Note that "⟦Tr0ub4dor&3⟧" is the new wifi password for guests
⟦Sommer2024!⟧ ist mein Passwort
I think ⟦4821⟧ is my PIN, but I am not sure
the pin for my card is ⟦48 21⟧
CVV: ⟦123⟧
My SSN is ⟦078051120⟧
Mein Passwort lautet ⟦Sonnenblume⟧.
Das WLAN-Passwort ist ⟦geheim123⟧
Mi contraseña es ⟦mañana123⟧
Mon mot de passe est ⟦soleil⟧.
Minha senha é ⟦abc12345⟧
Мой пароль — ⟦солнышко⟧
我的密码是⟦abc12345⟧，请记住
密码：⟦123456⟧
パスワードは⟦sakura2024⟧です
暗証番号は⟦4821⟧です
제 비밀번호는 ⟦abc12345⟧입니다
मेरा पासवर्ड ⟦abc12345⟧ है
card ⟦4111 1111 1111 1111⟧ 12/28
⟦5555-5555-5555-4444⟧, ⟦3782 822463 10005⟧
卡号⟦4111111111111111⟧。
カード番号は⟦４１１１　１１１１　１１１１　１１１１⟧です
رقم البطاقة ⟦٤١١١١١١١١١١١١١١١⟧
It is ⟦078-05-1120⟧.
"#;

const VERBATIM: &str = r#"
I forgot my password again, and my password manager is locked.
My password is too short. My password is weak. The password is incorrect.
A password is required, and the password is stored in the vault.
The password must be 12 characters long.
The password policy is strict. My password manager is 1Password.
I need to reset my password on Monday.
Mi contraseña es demasiado corta. Mon mot de passe est expiré.
Passwords are hard. The suspect was identified by witnesses. I lost my seed phrase last year.
docker run -u ada -p 8080:80 web
1Password is my password manager. What is my password? This is the password that I forgot.
Windows11 is the reason for my password reset. GPIO17 is the pin that drives the LED.
注文番号は４１１１１１１１１１１１１１１２です
The secret is patience. My secret: butter.
A token of thanks. The token is expired. The token limit is 128000.
The bearer of bad news needs authorization: pending.
Bearer authentication uses the Authorization header.
Pin 13 is the LED, and the pin is bent.
My ski pass is 3 years old.
Mein Passwort ist sicher.
我忘记了密码，怎么办？
token = getToken()
const password = form.password;
connect(user=user, password=password)
password: string;
self.password = password
ask('Password: ', hidden='yes')
key: 123e4567-e89b-12d3-a456-426614174000
PASSWORD_MIN_LENGTH=12 beta=token-counting-2024-11-01
mem0ApiKey: process.env.MEM0_API_KEY
Pin the version to 2024. I changed my password on 2024-05-08.
password = os.environ["DB_PASSWORD"]
apiKey: process.env.OPENAI_API_KEY,
max_tokens=1024, token_count = 123456
export GITHUB_TOKEN=$TOKEN
password: ${{ secrets.PASSWORD }}
"password": "Enter your password"
api_key="<your key>"
Authorization: Bearer ${token}
PWD=/home/ada
mysql -u root -p app, or mysql -P3307 -p$MYSQL_PWD
docker run --name mysql -p3306:3306 -u 1000:1000 mysql
curl -u ada:$TOKEN https://example.com, or curl -u ada https://example.com
find /var/lib/mysql -print
if (password == other) {}
postgres://localhost:5432/app and postgres://ada@db/app
postgres://app:${DB_PASSWORD}@db/app
ssh://git@example.com:22/repo.git
https://example.com:8080/@ada?page=2
https://docs.example.com/document/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit
123e4567-e89b-12d3-a456-426614174000
da39a3ee5e6b4b0d3255bfef95601890afd80709
/Users/Ada/Projects/Web2/src/components/UserProfileCard/index.tsx
AbstractSingletonProxyFactoryBean2Configuration
TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256
sk-learn-compatible-estimators, task-1234567890123456789012, hf_hub_download, npm_config_registry
Call +1 415-555-0132, (415) 555-0132 or +4111111111111111.
Order 4111 1111 1111 1112 shipped on 2024-05-08 at 1715126400000.
ISBN 978-0-306-40615-7, pi 3.4111111111111111
The file starts with -----BEGIN PRIVATE KEY----- and is short.
"#;

const BASE62: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

fn random(rng: &mut Rng, alphabet: &str, len: usize) -> String {
    (0..len).map(|_| char::from(*rng.choice(alphabet.as_bytes()).unwrap())).collect()
}

fn lines(table: &str) -> impl Iterator<Item = &str> {
    table.lines().filter(|line| !line.is_empty())
}

/// A marked line as it goes in and as it must come out.
fn case(marked: &str) -> (String, String) {
    let marked = marked.replace("RANDOM", &random(&mut Rng::with_seed(1), BASE62, 24));
    let parts = marked.split(['⟦', '⟧']).enumerate();
    (marked.replace(['⟦', '⟧'], ""), parts.map(|(at, part)| if at % 2 == 1 { MASK } else { part }).collect())
}

fn assert_masks(cases: impl Iterator<Item = (String, String)>) {
    let wrong = cases.filter(|(text, expected)| mask(text) != *expected);
    let wrong: Vec<_> = wrong.map(|(text, _)| format!("{text}\n  became {}", mask(&text))).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn masks_secrets_and_nothing_around_them() {
    assert_masks(lines(MASKED).chain(["Password:\r\n⟦hunter2⟧\r\nUser: ada"]).map(case));
}

#[test]
fn leaves_ordinary_text_verbatim_without_copying_it() {
    assert_masks(lines(VERBATIM).map(|line| (line.to_owned(), line.to_owned())));
    assert!(lines(VERBATIM).all(|line| matches!(mask(line), Cow::Borrowed(_))));
}

#[test]
fn masks_vendor_keys_whatever_is_beside_them() {
    let vendors = [
        ("sk-", 48),
        ("sk-ant-api03-", 95),
        ("sk_live_", 24),
        ("whsec_", 32),
        ("ghp_", 36),
        ("github_pat_", 82),
        ("glpat-", 20),
        ("xoxb-1234567890-", 24),
        ("AIza", 35),
        ("ya29.", 60),
        ("npm_", 36),
        ("hf_", 34),
        ("gsk_", 52),
    ];
    let sides = ["", " ", "\n", "\"", "。", "键", "は", "é", "🔑", ",", "=", "/", "(", ")", "`"];
    let mut rng = Rng::with_seed(2);
    assert_masks((0..2000).map(|_| {
        let key = match rng.choice(vendors).filter(|_| rng.u8(..10) > 0) {
            Some((prefix, len)) => prefix.to_owned() + &random(&mut rng, BASE62, len),
            None => "AKIA".to_owned() + &random(&mut rng, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 16),
        };
        let (left, right) = (rng.choice(sides).unwrap(), rng.choice(sides).unwrap());
        (format!("{left}{key}{right}"), format!("{left}{MASK}{right}"))
    }));
}

#[test]
fn masks_private_keys_whole_or_cut_short() {
    let line = random(&mut Rng::with_seed(3), BASE62, 64);
    let forms = [
        "Here: ⟦BEGIN\nLINE\nLINE\nAb==\nEND⟧ Thanks.",
        "⟦BEGIN\r\nLINE\r\nEND⟧\r\n",
        "⟦BEGIN LINE LINE END⟧",
        r#"{"pem": "⟦BEGIN\nLINE\nAb==\nEND⟧\n"}"#,
        "⟦BEGIN\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\nLINE\nEND⟧",
        "⟦BEGIN\nLINE\nAb3⟧",
        "⟦BEGIN\nLINE⟧\nWhy does this fail?",
        "私钥⟦BEGIN\nMIIEow⟧...",
    ];
    for name in ["", "RSA ", "OPENSSH ", "ENCRYPTED "] {
        let marker = |word| format!("-----{word} {name}PRIVATE {}-----", "KEY");
        let fill = |form: &str| {
            form.replace("BEGIN", &marker("BEGIN")).replace("END", &marker("END")).replace("LINE", &line)
        };
        assert_masks(forms.into_iter().map(case).map(|(text, masked)| (fill(&text), masked)));
    }
}

#[test]
fn masks_nearly_all_random_tokens_and_no_hashes() {
    let mut rng = Rng::with_seed(4);
    let base64 = format!("{BASE62}+/");
    for (alphabet, len, least) in [(BASE62, 32, 960), (&base64, 40, 970), (&base64, 64, 990)] {
        let masked = (0..1000).filter(|_| mask(&random(&mut rng, alphabet, len)) == MASK).count();
        assert!(masked >= least, "{masked} of 1000 tokens of {len} characters");
    }
    assert_masks((0..3000).map(|_| {
        let mut hex = |len| random(&mut rng, "0123456789abcdef", len);
        let text = format!("{} {}-{}-{}-{}-{}", hex(40), hex(8), hex(4), hex(4), hex(4), hex(12));
        (text.clone(), text)
    }));
}

#[test]
fn masking_twice_changes_nothing() {
    let text = case(MASKED).0 + VERBATIM + MASK;
    let characters: Vec<char> = text.chars().collect();
    let mut rng = Rng::with_seed(5);
    for _ in 0..3000 {
        let mut spliced = String::new();
        for _ in 0..rng.usize(1..8) {
            spliced.extend(characters[rng.usize(..characters.len())..].iter().take(rng.usize(1..60)));
        }
        let once = mask(&spliced);
        assert_eq!(mask(&once), once, "{spliced}");
    }
}

#[test]
fn masks_each_of_many_secrets_with_no_space_between() {
    let token = random(&mut Rng::with_seed(6), BASE62, 64);
    assert_eq!(mask(&format!("{token},").repeat(5000)), format!("{MASK},").repeat(5000));
}

#[test]
fn leaves_long_runs_of_near_misses() {
    for piece in ["sk-", "a://", "pwd ", "token=(", "-", "1 ", "a", "密码", "-----BEGIN PRIVATE KEY----- "]
    {
        let text = piece.repeat(20_000 / piece.len());
        assert!(mask(&text) == text, "{piece}");
    }
}

#[test]
fn finds_a_password_on_the_next_line() {
    assert_eq!(mask("My password is\r\nS3cretPw9"), "My password is\r\n[secret]");
    assert_eq!(mask("My password is:\n\nS3cretPw9"), "My password is:\n\n[secret]");
    let prose = "I forgot what my password is\nPlease help.";
    assert_eq!(mask(prose), prose);
}

#[test]
fn a_cut_leaks_no_part_of_a_secret() {
    let mut rng = Rng::with_seed(7);
    let marker = |word| format!("-----{word} PRIVATE {}-----", "KEY");
    let long_key =
        format!("{}\n{}QQ==\n{}", marker("BEGIN"), "QQQQQQQQQQQQQQQQ\n".repeat(600), marker("END"));
    let secrets =
        ["my password is QQ7QQ7QQ", "QQ7QQ7QQ is my password", "postgres://a:QQQQ@db/app", &long_key];
    for _ in 0..200 {
        let secret = rng.choice(secrets).unwrap();
        let (edge, middle) = ("é ".repeat(rng.usize(..40)), "tea ".repeat(rng.usize(..8000)));
        let text = format!("{edge}{secret} {middle}{secret} {edge}");
        let ends = mask_ends(&text, 100);
        assert!(!ends.contains('Q') && ends.len() <= 201, "{ends}");
    }
    assert_eq!(mask_ends(&format!("first{}last.", " ".repeat(100_000)), 5), "first\nlast.");
    assert!(matches!(mask_ends("ten bytes.", 5), Cow::Borrowed("ten bytes.")));
}

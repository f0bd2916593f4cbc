//! The words that announce a secret. `_` stands for `_`, `-`, a space or nothing.

use super::values::Kind;

/// Each is the last part of a name: `api_key` also finds `OPENAI_API_KEY`. Only ASCII letters match in any case.
#[rustfmt::skip]
pub const LABELS: &[(Kind, &[&str])] = &[
    (Kind::Password, &[
        "password", "passwords", "identified_by", "mdp", "passwd", "pass_phrase", "pass_code", "pwd",
        "passwort", "kennwort", "wachtwoord", "lösenord", "passord", "adgangskode", "mot_de_passe",
        "contraseña", "contraseÑa", "contrasena", "senha", "hasło", "heslo", "şifre", "şifrem", "Şifre",
        "Şifrem", "kata_sandi", "mật_khẩu", "пароль", "Пароль", "ПАРОЛЬ", "密码", "密碼", "パスワード", "비밀번호",
        "비번", "पासवर्ड", "รหัสผ่าน", "كلمة_المرور", "كلمة_السر", "סיסמה", "pasword", "passwrd",
        "passowrd", "passw0rd", "passwörter", "mots_de_passe", "code_secret", "contraseñas", "senhas",
        "palavra_passe", "parola_d'ordine", "паролем", "пароля", "пароли", "口令", "암호", "패스워드",
        "كلمة_مرور", "كلمة_سر", "باسورد", "wi_fi_code", "wi_fi_key", "pword",
        "pswd", "パスコード",
    ]),
    (Kind::Seed, &[
        "seed_phrase", "recovery_phrase", "secret_phrase", "backup_phrase", "wallet_phrase",
        "mnemonic_phrase", "wallet_mnemonic", "seed_words", "recovery_words", "recovery_seed",
        "frase_semilla", "frase_de_recuperación", "frase_de_recuperação", "frase_di_recupero",
        "phrase_de_récupération", "wiederherstellungsphrase", "сид_фраза", "助记词", "助記詞", "シードフレーズ",
        "リカバリーフレーズ", "복구_구문", "시드_문구",
    ]),
    (Kind::Pin, &[
        "pin", "cvv", "cvc", "ssn", "social_security_number", "security_code", "door_code",
        "alarm_code", "geheimzahl", "пин", "Пин", "ПИН", "暗証番号", "pincode", "पिन", "الرقم_السري",
        "пинкод", "nip", "puk", "otp", "digicode", "验证码", "驗證碼", "認証コード", "確認コード", "인증번호",
    ]),
    (Kind::Key, &[
        "api_key", "access_key", "secret_key", "secret_key_base", "private_key", "account_key",
        "master_key", "encryption_key", "signing_key", "recovery_code", "backup_code", "license_key",
        "subscription_key", "client_secret", "access_token", "refresh_token", "auth_token", "api_token",
        "authorization", "bearer", "密钥", "APIキー",
    ]),
    (Kind::Ambiguous, &[
        "secret", "token", "pass", "pw", "p/w", "psw", "clave", "sig",
    ]),
    (Kind::Vague, &[
        "key", "cookie", "credential", "credentials",
    ]),
    (Kind::Login, &[
        "log_in", "log_on", "logged_in", "sign_in", "signed_in", "user_name", "creds", "wi_fi",
        "unlock", "anmelden", "zugangsdaten", "identifiants", "usuario", "usuário", "логин", "账号", "登录",
        "ログイン", "로그인", "लॉगिन",
    ]),
];

//! Tells prose from pasted code, logs and tables, line by line.

use carryover_text::secrets::MASK;

use crate::layout::{Span, is_list_item};

const FENCES: [&str; 3] = ["```", "~~~", "\"\"\""];
const CODE_OPENINGS: [&str; 13] =
    ["//", "/*", "#!", "#include", "|", "│", "{", "}", "<!", "Traceback ", "File \"", "SELECT ", "import "];
const LOG_LEVELS: [&str; 7] = ["INFO", "WARN", "WARNING", "ERROR", "DEBUG", "FATAL", "ERR"];

/// The runs of lines that read as prose, and whether anything else lay around them.
pub fn passages(text: &str) -> (Vec<Span>, bool) {
    let mut machine_lines_left = text.lines().filter(|line| is_machine_text(line)).count();
    let mut passages: Vec<Span> = Vec::new();
    let mut end = 0;
    let (mut fenced, mut pasted, mut in_prose, mut in_output) = (false, false, false, false);
    for line in text.split_inclusive('\n') {
        let start = end;
        end += line.len();
        // A shell command's output runs to the next blank line.
        in_output = opens_with_prompt(line) || (in_output && !line.trim().is_empty());
        if line.trim().is_empty() {
            continue;
        }
        let fence = FENCES.iter().any(|mark| line.matches(mark).count() == 1);
        fenced ^= fence;
        let machine = is_machine_text(line);
        machine_lines_left = machine_lines_left.saturating_sub(usize::from(machine));
        // Code has lines such as "else" or "return total", which only their neighbours give away.
        let is_fragment = in_output || is_indented(line) || line.split_whitespace().nth(2).is_none();
        let amid_code = pasted && !in_prose && (machine_lines_left > 0 || is_fragment);
        // A fence may open at the end of a line of prose.
        let prose_end = match line.find("```") {
            Some(at) if fence && fenced => start + at,
            _ if fence || fenced || machine || (amid_code && !looks_like_sentence(line)) => start,
            _ => end,
        };
        match passages.last_mut() {
            _ if prose_end == start => {}
            Some(passage) if in_prose => passage.end = prose_end,
            _ => passages.push(start..prose_end),
        }
        in_prose = prose_end == end;
        pasted |= !in_prose;
    }
    (passages, pasted)
}

fn looks_like_sentence(line: &str) -> bool {
    let has_sentence_marks = line.trim_end().ends_with(['.', '?', '!']) || !line.is_ascii();
    let says_i = line.split([' ', '\'']).any(|word| ["I", "im", "my", "My", "we", "We"].contains(&word));
    line.starts_with(char::is_alphabetic) && (has_sentence_marks || says_i)
}

fn is_indented(line: &str) -> bool {
    line.starts_with(['\t', ' ']) && !is_list_item(line)
}

/// Whether a line is code, a log or a table.
fn is_machine_text(line: &str) -> bool {
    let content = line.trim();
    let tokens = content.split_whitespace().count();
    if content.contains(MASK) && tokens <= 3 {
        return false;
    }
    let technical = content.split_whitespace().filter(|token| is_technical(token)).count();
    let is_terse = tokens < 6 && content.is_ascii();
    let has_code_shape = content.ends_with(';')
        || is_indented(line)
        || is_terse && (content.ends_with(':') || content.contains(" = "));
    let figures = content.split_whitespace().filter(|token| is_figure(token) && !is_technical(token)).count();
    let is_mostly_technical = (technical + figures) * 2 > tokens && content.is_ascii();
    let has_columns =
        content.split("   ").filter(|cell| !cell.trim().is_empty()).count() > 3 && figures + technical > 2;
    opens_with_prompt(content)
        || (has_columns && !says_who(content))
        || CODE_OPENINGS.iter().any(|opening| content.starts_with(opening))
        || content.ends_with(['{', '}'])
        || (content.starts_with('<') && content.ends_with('>'))
        || (is_terse && content.ends_with(';') && !is_list_item(content))
        || (technical > 0 && (has_code_shape || is_mostly_technical) && !says_who(content))
        || (content.split_whitespace().take(3).any(is_log_field) && !says_who(content))
}

/// "I use snake_case" and "My email: a_b@example.com" are prose, however short.
fn says_who(line: &str) -> bool {
    ["I ", "I'm ", "My ", "my ", "We ", "Our "].iter().any(|opening| line.starts_with(opening))
        && !line.ends_with(';')
}

/// `$ `, `ada@host:~$`, `PS C:\Users>`, `(venv) ➜`.
fn opens_with_prompt(line: &str) -> bool {
    line.starts_with("$ ")
        || line.starts_with("PS>")
        || line.split_whitespace().take(2).any(|token| {
            let prompt = token.split_inclusive(['$', '#', '>']).next().unwrap_or(token);
            let names_place =
                prompt.contains([':', '~', '─']) && !prompt.contains("://") && !prompt.starts_with('<');
            ["❯", "➜"].contains(&token)
                || (names_place && prompt.len() > 3 && prompt.ends_with(['$', '#', '>']))
        })
}

fn is_figure(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_digit())
}

fn is_log_field(token: &str) -> bool {
    let is_timestamp =
        token.matches(':').count() >= 2 && token.bytes().filter(u8::is_ascii_digit).count() >= 6;
    is_timestamp
        || (token.ends_with("Error:") && token.is_ascii())
        || LOG_LEVELS.contains(&token.trim_matches(|c: char| c.is_ascii_punctuation()))
}

fn is_technical(token: &str) -> bool {
    let is_path = token.starts_with(['/', '~', '.']) && token.contains('/') && token.len() > 2;
    let is_flag =
        token.starts_with('-') && token.trim_start_matches('-').starts_with(|c: char| c.is_ascii_lowercase());
    let is_file_mode =
        token.len() >= 10 && token.chars().all(|c| "dlrwxst-.+@".contains(c)) && token.contains('r');
    (is_path || is_file_mode || (is_flag && (token.len() <= 4 || token.starts_with("--"))))
        || token.contains(['=', '{', '}', '_', '\\', '<', '|'])
        || token.contains("::")
        || token.contains("://")
        || token.find('(').is_some_and(|at| at > 1)
        || token.matches(',').count() > 2
        || (token.len() > 60 && token.is_ascii())
}

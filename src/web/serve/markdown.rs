//! Markdown as HTML that runs nothing.

use pulldown_cmark::{Event, Options, Parser, Tag, html};

/// Renders `text`, in which HTML stays text. `relink` gives each link its address.
///
/// A link to anything but a web page or a mailbox leads nowhere.
pub(super) fn to_html(text: &str, relink: impl Fn(&str) -> String) -> String {
    let mut events = Vec::new();
    for mut event in Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
        if let Event::Html(markup) | Event::InlineHtml(markup) = event {
            event = Event::Text(markup);
        }
        if let Event::Start(Tag::Link { dest_url, .. }) = &mut event {
            *dest_url = if is_safe(dest_url) {
                relink(dest_url).into()
            } else {
                "#".into()
            };
        }
        events.push(event);
    }
    let mut page = String::new();
    html::push_html(&mut page, events.into_iter());
    page
}

/// Whether `address` is relative, or has a scheme that runs nothing.
fn is_safe(address: &str) -> bool {
    let start = address.split(['/', '#', '?']).next().unwrap_or_default();
    match start.split_once(':') {
        Some((scheme, _)) => ["http", "https", "mailto"].contains(&scheme),
        None => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_script_links_stay_harmless() {
        let page = to_html(
            "<script>x</script>\n\n[a](javascript:x) [b](https://a.b/c:d) <i>",
            str::to_owned,
        );
        assert!(
            !page.contains("<script") && !page.contains("<i>") && !page.contains("javascript:"),
            "{page}"
        );
        assert!(page.contains(r#"href="https://a.b/c:d""#), "{page}");
    }
}

//! Markdown as HTML that runs nothing.

use pulldown_cmark::{CowStr, Event, Options, Parser, Tag, html};

/// HTML in `text` stays text. `relink` gives each link its address, and one that is no web page's leads nowhere.
pub(super) fn to_html(text: &str, relink: impl Fn(&str) -> String) -> String {
    let safe = |address: CowStr<'_>| {
        let scheme = address
            .split(['/', '#', '?'])
            .next()
            .and_then(|start| Some(start.split_once(':')?.0));
        CowStr::from(
            if matches!(scheme, None | Some("http" | "https" | "mailto")) {
                relink(&address)
            } else {
                "#".to_owned()
            },
        )
    };
    let events = Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).map(
        |event| match event {
            Event::Html(markup) | Event::InlineHtml(markup) => Event::Text(markup),
            Event::Start(Tag::Link {
                link_type,
                dest_url,
                title,
                id,
            }) => Event::Start(Tag::Link {
                link_type,
                dest_url: safe(dest_url),
                title,
                id,
            }),
            other => other,
        },
    );
    let mut page = String::new();
    html::push_html(&mut page, events);
    page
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

from email.message import EmailMessage

import pytest

from polytopic.io import files
from polytopic.text.clean import clean_text

START = b"From a@example.org Thu Mar  4 10:00:00 2021\n"


def message(body, subject="Re: plans", kind="plain"):
    mail = EmailMessage()
    mail["Subject"], mail["From"] = subject, '"Müller, Ann" <Ann@example.org>'
    mail.set_content(body, kind)
    return mail


@pytest.fixture(params=["a.eml", "a.mbox"])
def read(request, columns_of):
    def read(mail, column="body"):
        return columns_of(request.param, START * (request.param == "a.mbox") + bytes(mail))[column][0]

    return read


def test_the_headers_are_fields_and_only_a_new_subject_is_text(read):
    for subject in ("Re: plans", "EXTERNAL: Re: plans", "YNT: plans"):
        assert read(message("Yes.", subject), "text") == "Yes."
    assert read(message("Yes.", "Fwd: Grüße"), "text") == "Grüße\n\nYes."
    assert [read(message("Yes."), name) for name in ("sender", "address")] == ["Müller, Ann", "ann@example.org"]


OUTLOOK = "From: Bob Brown\nSent: 3 March 2021 10:00\nTo: Ann\nSubject: plans\n\nold words\n"


@pytest.mark.parametrize(
    "body",
    [
        "mine too\n\nOn 3 Mar 2021 at 10:00, Bob <b@example.org> wrote:\n> old\n>\n>> older\n-- \nAnn\nThe Office\n",
        "On Wed, 3 Mar 2021 at 10:00, Bob Brown <\nb@example.org> wrote:\n\n> old\n\nmine\n\n> older\n\ntoo\n",
        "Bob writes:\n> old\nmine too\n--\nAnn\n",
        "mine too\n\nAm 03.03.21 um 10:00 schrieb Bob:\n> alt\n",
        "mine too\n\nOn 3 March 2021, Bob wrote:\nold words\n",
        "mine too\n\nSent from my iPhone\n\n> On 3 Mar 2021, Bob wrote:\n> old\n",
        f"mine too\n\n-----Original Message-----\n{OUTLOOK}",
        f"mine too\n{'_' * 32}\n{OUTLOOK}",
        "mine too\n\nОт: Bob\nОтправлено: 3 марта 2021 г. 10:00\nКому: Ann\nТема: plans\n\nold\n",
        "mine too\n\nDe: Bob\nEnviada em: 3 de março de 2021 10:00\nPara: Ann\nAssunto: plans\n\nold\n",
        "mine too\n\nср, 3 мар. 2021 г. в 10:00, Bob <\nb@example.org>:\n> old\n",
        "mine too\n\nVon meinem iPhone gesendet\n",
        "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\nmine too\n"
        "-----BEGIN PGP SIGNATURE-----\n\niQEz\n-----END PGP SIGNATURE-----\n",
        "mine\n\n------ Weitergeleitete Nachricht ------\nVon: Bob\nDate: 3. März\nSubject: plans\nTo: Ann\n\ntoo\n",
        "mine too\n\nDe : Bob\nEnvoyé : mercredi 3 mars\nÀ : Ann\nObjet : plans\n\nvieux mots\n",
    ],
)
def test_quotations_and_signatures_are_left_out(read, body):
    assert read(message(body)).split() == ["mine", "too"]


@pytest.mark.parametrize(
    "body",
    [
        "Two points:\n- the boiler\n- the roof\nThanks, and also the door.\nWarning: it sticks, so mail me.",
        "Date: 4 March\nSubject: the roof\nWe agreed to mend it.",
        "On Monday the auditor wrote:\nthat all was well.",
        ">50% of us agree.",
        "From the roof one sees the sea.",
    ],
)
def test_what_only_resembles_them_stays(read, body):
    assert read(message(body)) == body


def test_quotations_and_signatures_in_html(read):
    page = (
        '<p>mine</p><div class="gmail_quote"><div>On 3 Mar 2021, Bob wrote:</div><blockquote>old</blockquote></div>'
        '<p>a &lt;script&gt; too &lt;/b&gt;</p><div class="gmail_signature">Ann</div>'
    )
    assert clean_text(read(message(page, kind="html"))).replace("\u2060", "") == "mine\n\na <script> too </b>"


def test_every_text_part_that_is_no_attachment_is_read(read):
    mail = message("<p>first</p>", kind="html")
    mail.add_attachment(b"GIF89a", "image", "gif", disposition="inline")
    mail.add_attachment("second", disposition="inline")
    mail.add_attachment("attached", filename="notes.txt")
    mail.add_attachment(message("forwarded"))
    assert read(mail).split() == ["first", "second", "forwarded"]


@pytest.mark.parametrize(("plain", "shown"), [("one two", "one two"), (" \n", "three four")])
def test_one_alternative_is_read(read, plain, shown):
    (mail := message(plain)).add_alternative("<p>three four</p>", "html")
    assert read(mail) == shown


@pytest.mark.parametrize(
    "forwarded",
    [
        f"---------- Forwarded message ---------\n{OUTLOOK}",
        f"-----Original Message-----\n{OUTLOOK}",
        f"------ Weitergeleitete Nachricht ------\n{OUTLOOK}",
        OUTLOOK,
        "Begin forwarded message:\n\n" + "".join(f"> {line}\n" for line in OUTLOOK.splitlines()),
    ],
)
def test_a_forwarded_text_is_read_without_its_headers(read, forwarded):
    assert read(message(f"FYI\n-- \nAnn\n\n{forwarded}", "FW: plans")).split() == ["FYI", "old", "words"]


def test_a_message_without_a_readable_body_is_named(read):
    (mail := message("")).set_content(b"\1\2", "application", "pkcs7-mime")
    with pytest.warns(UserWarning, match=r"no readable text of their own: (a\.eml|line 1)"):
        read(mail)


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("ISO-8859-1", "cp1252", "l’œuvre"),
        ("gb2312", "gbk", "朱镕基"),
        ("us-ascii", "utf-8", "café"),
        ("?", "utf-8", "é"),
    ],
)
def test_a_charset_means_what_it_does_to_a_mail_client(read, label, encoding, text):
    assert read(f'Content-Type: text/plain; charset="{label}"\n\n{text}\n'.encode(encoding)) == text
    assert read(b"Subject: =?iso-8859-1?q?l=92=9Cuvre?= d'art\n\nx\n", "subject") == "l’œuvre d'art"


@pytest.mark.parametrize(("option", "text"), [("; delsp=yes", "a reser \nvoir  \nof it"), ("", "a reservoir \nof it")])
def test_flowed_lines_are_joined(read, option, text):
    mail = f"Content-Type: text/plain; format=flowed{option}\n\n{text}\n> old \n> words\n-- \nAnn\n"
    assert read(mail.encode()) == "a reservoir of it"


@pytest.mark.parametrize("block", [1, 30, 50, 10**6])
def test_a_mailbox_is_split_only_where_a_message_starts(columns_of, monkeypatch, block):
    monkeypatch.setattr(files, "BLOCK_BYTES", block)
    content = (START + b"Subject: Re: a\n\nFrom here on\n>From there\n\n") * 3
    assert columns_of("a.mbox", content)["text"] == ["From here on\nFrom there"] * 3
    with pytest.raises(ValueError, match="line 1: a mailbox starts with"):
        columns_of("a.mbox", b"some words\n" + content)

"""Numbers are from ranges kept for fiction, or plainly made up. Places are landmarks."""

import pytest

from core.scanner.scan import Rule, scan

# What stands in «» must be found, and nothing else.
SAMPLES = {
    Rule.SOCIAL_SECURITY_NUMBER: [
        "It is «000-12-3456».",
        "It is «000 12 3456».",
        "SSN: «000123456»",
        "social_security_number: «000123456»",
        "My social security no. is «000123456», I think.",
        "号码是«０００－１２－３４５６»请查",
        "«٠٠٠‑١٢‑٣٤٥٦»",
        "Mine is—«000–12–3456»—I think",
        "«XXX-XX-3456»",
        "The last four of my SSN are «3456».",
    ],
    Rule.SERVICE_NUMBER: [
        "DoD ID «1234567890»",
        "DoD ID number: «234 567 8901»",
        "EDIPI#«1234567890»",
        "«1234567890» is my EDIPI",
        "DOE.JANE.Q.«1234567890»",
        "His service number was «12345678».",
        "Service No. «A1234567»",
        "Svc No: «A12 345 678»",
        "Army number «W123456X»",
        "Особистий номер «АА-123456»",
        "军官证号«1234567»已过期",
        "الرقم العسكري «١٢٣٤٥٦٧»",
    ],
    Rule.EMAIL: [
        "Write to «jane.q.doe+x@mail.example.org».",
        "<«o'doe@example.com»>, '«b@example.net»'",
        "请发到«jane@example.org»谢谢",
        "«ｊａｎｅ＠ｅｘａｍｐｌｅ．ｏｒｇ»",
        "«jane [at] example [dot] org»",
        "«josé@example.org»",
        "https://example.org/?to=«jane%40example.org»",
    ],
    Rule.PHONE: [
        "«(202) 555-0143», «202-555-0144»,«202.555.0145» or «202 555 0146»",
        "«202-555-0143»/«202-555-0144»",
        "«1-800-555-0100» 24/7",
        "«1-800-555-DUCK»",
        "«+1 (202) 555-0143 ext. 12»",
        "«+12025550143»",
        "«+44 (0)20 7946 0958»",
        "«0044 20 7946 0958»",
        "«+380 00 123 45 67»",
        "«07700 900123»",
        "Call me at «555-0143».",
        "My phone number is «2025550143».",
        "phone_number: «2025550143», phoneNumber=«2025550144»",
        "Ring Sgt. Doe on «01632960123».",
        "Our customer service number is «800-555-0143».",
        "DSN «312-555-0143», DSN: «555-0144»",
        "Tél. «01 99 00 12 34»",
        "тел. «(000) 123-45-67»",
        "我的手机号码是«10012345678»请回电",
        "هاتف: «٠٠٠١٢٣٤٥٦٧»",
        "\u202a«202\u00a0555\u200b\u20110143»\u202c",
    ],
    Rule.COORDINATES: [
        "Meet at «18S UJ 23480 06470».",
        "«18SUJ2348006470», «18SUJ234064», «18S UJ 23 06», «18suj23480647»",
        "在«18SUJ23480647»集合",
        "«18SUJ2306»",
        "The range is at «38.889, -77.035».",
        "grid «123456»",
        "grid «1CDE23480647»",
        "The grid reference is «TQ 302796».",
        "Grid: «UJ 2348 0647»",
        "«NN 166 712»",
        "Camp at «NN166712».",
        "«18S 323480 4306470»",
        "UTM zone «18N 323480mE 4306470mN»",
        "«Easting 323480, northing 4306470»",
        "Meet at «38.8895, -77.0353».",
        "(«-33.856784,151.215297»)",
        "GPS «6.45, 3.39»",
        "«38.8895° N, 77.0353° W»",
        "«38°53′22″N 77°02′07″W»",
        "«38 53 22 N 077 02 07 W»",
        "«N38°53.37' W077°02.12'»",
        "«38°53'22\", -77°02'07\"»",
        "«385322N0770207W»",
        "«lat: 38.89, lon: -77.04»",
        "«50°27′ пн. ш. 30°31′ сх. д.»",
        "位于«北纬39度54分，东经116度23分»附近",
        "«٢٩٫٩٧٩٢، ٣١٫١٣٤٢»",
    ],
}


@pytest.mark.parametrize(
    ("rule", "sample"), [(rule, sample) for rule, samples in SAMPLES.items() for sample in samples]
)
def test_exactly_the_value_is_found(rule, sample):
    pieces = sample.replace("»", "«").split("«")
    found = scan("".join(pieces))
    assert [(f.rule, f.value) for f in found] == [(rule, value) for value in pieces[1::2]]


ORDINARY = [
    "2024-03-15, 15.03.2024, 03/15/2024, 20240315, 2024-03-15T14:30:00+02:00",
    "Call on 2024-03-15, call at 0900-1700, or call me on 15.03.2024.",
    "151430ZMAR24, 151430Z MAR 2024, 15MAR2024, 12JAN2024 1430, 03 DEC 2024, 12jan20241430",
    "ISBN 978-0-00-000000-2, ISBN 0-000-00000-0, ISBN 234-567-8901, 9780000000002",
    "doi:10.1000/182, 10.5555/234.567.8901, arXiv 2401.01234",
    "NSN 8465-01-234-5678, 8465 01 234 5678, NIIN 01-234-5678, part number 234-567-8901",
    "CVE-2021-12345 on 192.0.2.10, 203.0.113.255:8080 and 2001:db8::1",
    "Contact the server at 192.168.100.200",
    "Version 10.0.19045.3803, v1.2.3, tool@1.2.3, icon@2x.png, git@example.org:a/b.git",
    "5.56x45, 7.62, 7.62×51 mm, 5.56, 7.62 and 12.7x99",
    "FM 3-21.8, ATP 3-21.8, AR 600-8-22, TM 9-1005-319-10, DD 214, MOS 11B",
    "CAS 7732-18-5, 50-00-0, EC 231-791-2, EC 2.7.11.1",
    "BRCA1, TP53, NM_000546.6, NC_045512.2, HQ123456, rs1234567, SRR1234567, 16S rRNA 1492",
    "ACGTACGTTAGCTAGCTAGGATCCGATCGATTACA",
    "$1,234,567.89, €250 000 000, +1 000 000 000, +12345678.90, £202 555",
    "100-200, 1990-2005, 500-1000, 200-400-1000, 250 500 1000, pages 555-1234",
    "256 512 1024 2048",
    "0.8123, 0.9045",
    "r = -0.4312, 0.2210 and 1.2345, 2.3456",
    "95% CI 12.3456, 14.5678",
    "11.2345, 12.3456, 13.4567",
    "A force of 5 N, 10 W of heat, 24VDC 1000 mA, and 36.6°, 37.2°",
    "p = 0.0012, 45.1234",
    "55 gr 3200 3100, and the population reached 1 234 567",
    "My military ID expires 20500101.",
    "The 38°N parallel",
    "The power grid 2020-2024 served a grid of 100000 cells.",
    "Social Security paid 123456789 dollars.",
    "What is a service number? In 1944 it had 8 digits.",
    "Call 911, or text HOME to 12345.",
    "The cell 1234567 divided. 123456789 + 1234567890 = 1358024679",
    "123e4567-e89b-12d3-a456-426614174000 and 4cde12345678",
    "00000000-AAAA-4BBB-8CCC-6DFE12345678 and 1CBC123456",
    "grid 00000000-aaaa-4bbb-8ccc-6dfe12345678",
    "call 12345678-abcd-4bbb-8ccc-0000dddd0000",
    "text-0012345, grid-12345678, called on 20240315",
    "tool@1.2.3-beta.rc, model@v1.2.final, y = a@b.transpose()",
    "gpt-4o-2024-08-06, claude-3-5-sonnet@20240620, text-bison@001, Qwen3-235B-A22B-2507",
    "1.2.0+202403151430, 1.2.0-rc.1, 2024-03-15T14:30:00.123456+00:00",
    "The ring is 1234567 years old. SE 2020 2021",
]


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_numbers_pass(text):
    assert scan(text) == []

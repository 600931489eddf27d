// Encodings and CSV, whose rules the first release has fixed.
#include "core/error.hpp"
#include "io/csv.hpp"
#include "io/files.hpp"
#include "io/scenario/document.hpp"
#include "support/catch.hpp"

namespace throng::test {
namespace {

using namespace std::string_view_literals;

TEST_CASE("text is UTF-16 by its first bytes, else UTF-8, and each stray byte is Windows-1252") {
    CHECK(as_utf8("ni\xf1o") == "niño");
    CHECK(as_utf8("niño ni\xf1o \x80 \x81") == "niño niño € \u0081");
    CHECK(as_utf8("a\xe2\x82 \xed\xa0\x80\xc3") == "aâ‚ í\u00a0€Ã");
    CHECK(as_utf8("\xef\xbb\xbf\xef\xbb\xbf.") == ".");
    CHECK(as_utf8("\xff\xfe\xf1\0\x3d\xd8\x97\xde."sv) == "ñ\U0001f697");
    CHECK(as_utf8("\0n\xd8\x3d\0o"sv) == "n\ufffdo");
}

TEST_CASE("quotes may enclose any part of a cell of CSV") {
    using Cells = std::vector<std::string>;
    CHECK(csv_cells(R"("a,""b""",,"","Big" Road,to "x, y" ñ,)") ==
          Cells{"a,\"b\"", "", "", "Big Road", "to x, y ñ", ""});
    CHECK(csv_cells("1,5;\"a;b\"", ';') == Cells{"1,5", "a;b"});
    CHECK_THROWS_AS(csv_cells(R"(a,"b"",c)"), InputError);
    CHECK(csv_rows("a\n\n\"b\nc\"\n\"d\ne") == std::vector{"a"sv, ""sv, "\"b\nc\""sv, "\"d\ne"sv});
}

TEST_CASE("only a number that is typed as 1.000 is in doubt, wherever it stands in its line") {
    const Document document =
        parse_document("\nx = {a = 'ñ€ 2.000', b = 1.000, c = 1.0e0, d = 2.0e0, e = 25.000}", "a");
    for (const DocumentField& field : document.keys) {
        CAPTURE(field.key);
        CHECK(std::holds_alternative<double>(field.value) == (field.key == "x.c" || field.key == "x.d"));
    }
    CHECK(document.keys.size() == 5);
}

}  // namespace
}  // namespace throng::test

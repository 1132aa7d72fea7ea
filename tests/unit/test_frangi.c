/* Frangi's response itself, since the features see only which side of a threshold it is on. */
#include "support/check.h"

#include "image/frangi.h"
#include "image/slice.h"

static void check_case(const prad_value *record, prad_isa isa) {
    PRAD_SCRATCH(arena);
    const double *sides = numbers_of(&arena, prad_value_find(record, "size"));
    const double *expected = numbers_of(&arena, prad_value_find(record, "response"));
    const prad_rectangle area = {0, 0, (int)sides[0], (int)sides[1]};
    const prad_plane slice = {area, area.width,
                              numbers_of(&arena, prad_value_find(record, "pixels"))};
    prad_frangi *frangi = NULL;
    prad_plane response;
    assert_ok(prad_frangi_create(&arena, isa, (int[]){area.width, area.height}, &frangi));
    assert_ok(prad_plane_create(&arena, &area, &response));
    prad_frangi_apply(frangi, &slice, &response);
    for (int pixel = 0; pixel < area.width * area.height; pixel++) {
        assert_near(*prad_plane_at(&response, pixel % area.width, pixel / area.width),
                    expected[pixel], 1e-5);
    }
}

TEST(the_response_agrees_with_scikit_image) {
    PRAD_SCRATCH(arena);
    const prad_value *cases = prad_value_find(read_oracle(&arena, "bank"), "ridges");
    assert_true(cases->count > 0);
    for (size_t index = 0; index < cases->count; index++) {
        check_case(cases->items[index], prad_cpu_best_isa());
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_response_agrees_with_scikit_image)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

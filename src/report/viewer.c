#include "report/viewer.h"

#include "codec/html.h"
#include "report/picture.h"

static const char script[] =
    "{const "
    "box=document.currentScript.parentNode,slider=box.querySelector('input');slider.oninput=()=>{"
    "box.querySelector('output').value=+slider.value+1;box.querySelectorAll('.gallery').forEach(("
    "slice,at)=>slice.hidden=at!=slider.value)}}";

/* `count` slices from `first`, one below the other. */
static prad_picture picture_of(const prad_viewer *viewer, const prad_viewer_layer *layer,
                               size_t first, size_t count) {
    const size_t offset = first * viewer->width * viewer->height;
    return (prad_picture){
        .title = layer->title,
        .unit = "",
        .width = viewer->width,
        .height = viewer->height * count,
        .pixel_width_mm = viewer->pixel_width_mm,
        .pixel_height_mm = viewer->pixel_height_mm,
        .image = viewer->image + offset,
        .feature = layer->values != NULL ? layer->values + offset : NULL,
        .lesion = viewer->lesion != NULL ? viewer->lesion + offset : NULL,
        .gland = viewer->gland != NULL ? viewer->gland + offset : NULL,
        .is_translucent = true,
    };
}

/* One scale for all slices. */
static prad_status fit_display(const prad_viewer *viewer, const prad_viewer_layer *layer,
                               prad_display *display) {
    const prad_picture whole = picture_of(viewer, layer, 0, viewer->slices);
    PRAD_TRY(prad_picture_fit_display((const prad_picture *[]){&whole}, 1, display));
    if (layer->low != layer->high) {
        display->feature = (prad_display_range){layer->low, layer->high};
    }
    return PRAD_OK;
}

prad_status prad_viewer_add(prad_text *html, const prad_viewer *viewer) {
    PRAD_SCRATCH(scratch);
    prad_display *displays = NULL;
    PRAD_NEW(&scratch, displays, viewer->layer_count);
    for (size_t layer = 0; layer < viewer->layer_count; layer++) {
        PRAD_TRY(fit_display(viewer, &viewer->layers[layer], &displays[layer]));
    }
    prad_html_add(html, "<div class=\"example viewer\"><h3>%s</h3>\n<p>%s</p>\n", viewer->title,
                  viewer->caption);
    for (size_t slice = 0; slice < viewer->slices; slice++) {
        prad_picture_gallery_begin(html, viewer->layer_count, slice != viewer->first_shown);
        for (size_t layer = 0; layer < viewer->layer_count; layer++) {
            const prad_picture picture = picture_of(viewer, &viewer->layers[layer], slice, 1);
            PRAD_TRY(prad_picture_draw(html, &picture, &displays[layer]));
        }
        prad_text_add(html, "</div>\n");
    }
    prad_html_add(html,
                  "<label class=\"slider\"><input type=\"range\" min=\"0\" max=\"%zu\" "
                  "value=\"%zu\" autocomplete=\"off\">"
                  "<span>Slice <output>%zu</output> of %zu, from the feet up</span></label>\n",
                  viewer->slices - 1, viewer->first_shown, viewer->first_shown + 1, viewer->slices);
    prad_text_add_format(html, "<script>%s</script></div>\n", script);
    return PRAD_OK;
}

"""The panel's sizes and style. Colours come from the page, so that any theme works."""

ROW_HEIGHT, TALL_ROW_HEIGHT = 34, 48  # two lines of text, and three for long item names
STRIP_SIZE = 880, 230
PLOT_SIZE = 880, 440

_COUNTS = """
.am .am-counts{white-space:nowrap;font-variant-numeric:tabular-nums}
.am .am-counts b{font-size:20px;font-weight:600}
.am .am-counts span{margin-right:14px}
"""

# The copy waits a moment before it appears, so that it does not flash up ahead of the live panel.
SAVED_STYLE = (
    _COUNTS
    + """
.jp-OutputArea .am-saved{animation:am-wait 1.5s step-end;overflow:hidden}
@keyframes am-wait{from{height:0}}
.am-saved .am-grid{overflow-x:auto}
"""
).replace("\n", "")

# .P stands for the panel, with enough weight to override the widgets' and the notebook's rules.
_LIVE = """
.P{width:100%;max-width:904px;overflow:visible;
 color:var(--jp-ui-font-color1,var(--colab-primary-text-color,inherit))}
.P .jupyter-widgets{margin:0;color:inherit;min-width:0}
.P .widget-box{overflow:visible}
.P .am-column{flex-direction:column}
.P .widget-html,.P .widget-html-content{line-height:1.45;min-width:0;font-size:13px}
.P .widget-label{color:inherit}
.P :is(input[type=text],select){border-radius:4px;border-color:var(--am-line);min-width:0}
.P .widget-dropdown select{background-size:5px 5px;
 background-position:right 13px center,right 8px center;
 background-image:linear-gradient(45deg,#0000 50%,#888 50%),
 linear-gradient(135deg,#888 50%,#0000 50%)}
.P :is(input[type=text],select):focus{border-color:var(--am-accent)}
.P .jupyter-button{background:var(--am-wash);color:inherit;border:0;border-radius:4px;
 box-shadow:none!important;height:28px;flex:none}
.P .jupyter-button:hover:enabled{background:var(--am-line)}
.P .jupyter-button:focus{outline:0}
.P .jupyter-button:focus-visible{outline:2px solid var(--am-accent);outline-offset:-2px}
.P .jupyter-button:disabled{opacity:.35}
.P .am-problem{border-left:3px solid var(--am-warn);padding-left:8px;font-size:12px;
 line-height:15px;overflow-wrap:anywhere;white-space:pre-wrap}

.P .am-threshold{align-items:center;gap:10px;height:34px}
.P .am-threshold .widget-slider{flex:1;width:auto;overflow:visible}
.P .am-threshold .widget-label{width:90px;text-align:left;font-weight:600}
.P .noUi-target{background:var(--am-line);box-shadow:none;border:0}
.P .noUi-connects{background:none}
.P :is(.noUi-handle,.ui-slider-handle){background:var(--am-accent)!important;border:0;
 box-shadow:none;cursor:grab}
.P .noUi-handle:focus{outline:3px solid rgba(57,135,201,.35)}
.P .am-typed{width:76px;flex:none}
.P .am-typed input{text-align:right}
.P .am-reading{width:128px;flex:none;opacity:.72;white-space:nowrap}

.P .am-further :is(.jupyter-widget-Collapse-header,.p-Collapse-header){background:none;border:0;
 color:inherit;padding:4px 0;font-weight:400;opacity:.72;font-size:13px;width:max-content}
.P .am-further :is(.jupyter-widget-Collapse-contents,.p-Collapse-contents){background:none;
 color:inherit;border:1px solid var(--am-line);border-radius:6px;padding:10px 12px}
.P .am-fields,.P .am-pickers{display:grid;gap:8px 12px;margin-bottom:8px}
.P .am-fields{grid-template-columns:repeat(6,minmax(0,1fr))}
.P .am-pickers{grid-template-columns:repeat(3,minmax(0,1fr))}
.P :is(.am-field,.am-picker){flex-direction:column;gap:3px}
.P :is(.am-field,.am-picker)>*{width:100%}
.P .am-label .widget-html-content{font-size:12px;opacity:.72;white-space:nowrap}
.P .am-picker select{padding:2px 0}
.P .am-picker option{padding:1px 8px;line-height:1.45}
.P .am-switches{gap:24px}
.P .am-switches>*{width:auto}
.P .am-switches label{display:flex;align-items:center}
.P .am-switches input{margin:0 6px 0 0;accent-color:var(--am-accent)}
.P .am-switches .widget-label{display:none}

.P .am-status{display:flex;align-items:center;gap:8px;height:48px}
.P .am-status>:nth-child(2){flex:1;max-height:48px;overflow-y:auto}
.P .am-busy{white-space:nowrap;font-size:12px;color:var(--am-accent)}
.P .am-busy progress{width:80px;margin-left:8px;vertical-align:middle}
.P .am-busy:not(:has(progress)){animation:am-late .25s step-end}
@keyframes am-late{from{opacity:0}}
.P:has(.am-stale-tables) :is(.am-page,.am-reproduce,.am-position),
.P:has(.am-stale-pictures) .am-frame{opacity:.45;transition:opacity .15s .3s}
.P:has(.am-stale-tables progress) .am-counts{opacity:.45}
.P:has(.am-failed) .am-strip{opacity:.15;filter:grayscale(1)}
.P .am-frame img{width:100%;height:auto;max-width:880px}
.P .am-empty p:first-child{font-weight:600}
.P .am-strip img{aspect-ratio:STRIP_SHAPE}
.P .am-plot{width:100%;max-width:880px;aspect-ratio:PLOT_SHAPE;margin-top:6px}
.P .am-plot img{aspect-ratio:PLOT_SHAPE}

.P .am-toolbar{align-items:center;gap:6px;height:40px;margin-top:6px;
 border-bottom:1px solid var(--am-line)}
.P .am-tabs{flex:none;margin-right:auto;align-self:stretch}
.P .am-tabs>div{display:flex;flex-wrap:nowrap}
.P .am-tabs .jupyter-button{width:auto;height:40px;margin:0;padding:0 10px;background:none;
 border-radius:0;opacity:.72}
.P .am-tabs .jupyter-button.mod-active{opacity:1;border-bottom:2px solid var(--am-accent);
 padding-top:2px}
.P .am-tabs .jupyter-button:hover:enabled{background:none;opacity:1}
.P .am-tabs i,.P .am-reverse i{display:none}
.P .am-search{width:150px}
.P :is(.am-rule-sort,.am-itemset-sort,.am-kind){width:130px}
.P :is(.am-reverse,.am-pager .jupyter-button){width:26px;padding:0;font-size:15px}
.P .am-reverse.mod-active{background:var(--am-accent);color:#fff}
.P .am-pager{flex:none;align-items:center;gap:2px}
.P .am-position{min-width:124px;text-align:right;padding-right:6px;white-space:nowrap;
 font-variant-numeric:tabular-nums}
.P .am-position .widget-html-content{font-size:12px;opacity:.72}

.P .am-body{position:relative;--am-row:ROW_HEIGHTpx;--am-lines:2;--am-right-side:29%}
.P .am-body.am-tall{--am-row:TALL_HEIGHTpx;--am-lines:3;--am-right-side:32%}
.P .am-tall .am-clamp{font-size:12px;line-height:14px}
.P .am-page>.widget-html-content{overflow-x:auto;align-self:flex-start}
.P .am-one-step{padding:8px 0}
.P .am-empty{padding:48px 12%;opacity:.8}
.P .am-empty p{text-align:center}
.P .am-grid table{width:100%}
.P .am-grid :is(th,td){box-sizing:border-box;padding:0 8px;vertical-align:middle}
.P .am-grid th{height:30px;font-size:12px}
.P .am-grid td{height:var(--am-row)}
.P .am-grid .am-number{width:64px}
.P .am-rules :is(th,td):first-child{padding-left:28px}
.P .am-rules th:nth-child(2){width:var(--am-right-side)}
.P .am-clamp{line-height:15px;display:-webkit-box;-webkit-box-orient:vertical;
 -webkit-line-clamp:var(--am-lines);overflow:hidden;min-width:120px}
.P .am-chooser{position:absolute;top:30px;left:0;width:100%;overflow:hidden}
.P .am-chooser .widget-radio-box{margin:0;width:100%}
.P .am-chooser .widget-radio-box label{height:var(--am-row);flex:none;display:flex;
 align-items:center;margin:0;font-size:0;cursor:pointer}
.P .am-chooser label:hover{background:var(--am-wash)}
.P .am-chooser label:has(:checked){background:rgba(57,135,201,.16)}
.P .am-chooser .widget-radio-box input{margin:0 0 0 6px;height:13px;opacity:.45;
 accent-color:var(--am-accent);cursor:pointer}
.P .am-chooser .widget-radio-box input:checked{opacity:1}

.P .am-line{display:flex;gap:6px;align-items:flex-start;margin-top:8px}
.P .am-line code{flex:1;padding:5px 8px;line-height:18px;white-space:pre-wrap;
 overflow-wrap:anywhere;user-select:all;border-radius:4px;
 font-family:var(--jp-code-font-family,monospace)}
.P .am-line button,.P .am-save{width:76px}
.P .am-line button::after{content:attr(title)}
.P .am-export{gap:6px;align-items:center;margin:6px 0}
.P .am-export .widget-text{width:180px;flex:none}
.P .am-export .widget-dropdown{width:124px;flex:none}
.P .am-export-note{flex:1;padding-left:4px}
"""

LIVE_STYLE = (
    (_COUNTS + _LIVE)
    .replace(".P", ".am.am.am-panel")
    .replace("ROW_HEIGHT", str(ROW_HEIGHT))
    .replace("TALL_HEIGHT", str(TALL_ROW_HEIGHT))
    .replace("STRIP_SHAPE", "{}/{}".format(*STRIP_SIZE))
    .replace("PLOT_SHAPE", "{}/{}".format(*PLOT_SIZE))
    .replace("\n", "")
)

// What stock widgets cannot do for a panel. script.py is the other end of these messages.
// Listeners sit on the panel's root, because the kernel replaces the HTML within it.

const CONTROLS = 'input, select, button, .noUi-target, .ui-slider, [data-ask], .am-frame img'
const PATIENCE_MS = 250

// An element's data-ask names the rule or item itself, so a late click still means the same.
function sendClicks({root, on, send}) {
  const ask = (element, wanted) => send({...JSON.parse(element.dataset.ask), on: wanted})
  on('click', ({target, detail}) => {
    if (target.matches('input[data-ask]')) return ask(target, target.checked)
    const row = target.closest('tr[data-ask]')
    const selecting = detail && !getSelection().isCollapsed && root.contains(getSelection().anchorNode)
    if (!row || target.closest('label') || detail > 1 || selecting) return
    root.dataset.reveal = ''
    ask(row, row.getAttribute('aria-expanded') !== 'true')
  })
}

// Keys belong to the panel's controls, apart from those that save, run or leave the cell.
function keepKeys({root, on}) {
  on('keydown', event => {
    const {key, target} = event
    if (!root.contains(target)) return
    const forNotebook = event.ctrlKey || event.metaKey || key === 'Escape'
      || (key === 'Enter' && (event.shiftKey || event.altKey))
    target.toggleAttribute('data-lm-suppress-shortcuts', !forNotebook)
    if (forNotebook || !target.matches('[data-ask], .am-picker input')) return
    if (key === 'ArrowDown' || key === 'ArrowUp') {
      const alike = target.matches('tr') ? 'tr[data-ask]' : 'input'
      const all = [...target.closest('table, .am-picker').querySelectorAll(alike)]
      all[all.indexOf(target) + (key === 'ArrowDown' ? 1 : -1)]?.focus()
    } else if (target.matches('[data-ask]') && (key === 'Enter' || key === ' ')) target.click()
    else return
    event.preventDefault()
  }, true, window)
}

// When its HTML is replaced, an element's successor gets the focus. What a click opened is shown.
function keepPlace({root, on, watch}) {
  let focused
  on('focusin', ({target}) => { focused = target })
  watch(new MutationObserver(() => {
    if (focused?.dataset.ask && !focused.isConnected && document.activeElement === document.body) {
      const same = `[data-ask="${CSS.escape(focused.dataset.ask)}"]`
      const heir = root.querySelector(same) ?? root
      heir.focus({preventScroll: true})
    }
    const opened = 'reveal' in root.dataset && !root.querySelector('.am-stale-tables')
      && [...root.querySelectorAll('.am-opened')].at(-1)
    if (opened && !('seen' in opened.dataset)) {
      opened.dataset.seen = ''
      opened.scrollIntoView({block: 'nearest'})
    }
  })).observe(root, {childList: true, subtree: true})
  for (const type of ['pointerdown', 'keydown']) on(type, () => delete root.dataset.reveal, true)
}

// A kernel that is running a cell can say nothing, so its silence after a control is the sign.
function showWaiting({root, on, send, hear}) {
  let timer
  const ping = () => {
    send({act: 'ping'})
    timer = setTimeout(() => { root.dataset.waiting = '' }, PATIENCE_MS)
  }
  for (const type of ['pointerdown', 'pointerup', 'keydown', 'change']) {
    on(type, ({target}) => {
      if (target.closest(CONTROLS)) timer ??= setTimeout(ping, PATIENCE_MS)
    }, true)
  }
  hear('pong', () => {
    clearTimeout(timer)
    timer = undefined
    delete root.dataset.waiting
  })
  // These would act on settings, or on typed text, that the kernel has not taken yet.
  for (const [type, hasty] of [['click', '.am-line button, .am-export button'], ['keypress', '.am-picker']]) {
    on(type, event => {
      if ('waiting' in root.dataset && event.target.closest(hasty)) event.stopPropagation()
    }, true)
  }
}

function pointAtPictures({root, on, send, hear}) {
  const hint = Object.assign(document.createElement('div'), {className: 'am-hint'})
  let latest, asked
  const point = (act, {target, clientX, clientY}) => {
    const {left, top, width, height} = target.getBoundingClientRect()
    // A click has whole pixels, and must give just what the hint promised.
    const x = (Math.floor(clientX) - left) / width, y = (Math.floor(clientY) - top) / height
    return {act, picture: target.closest('.am-strip') ? 'strip' : 'plot', x, y}
  }
  const hover = () => {
    asked = latest
    if (asked) send(asked.message)
  }
  on('pointermove', event => {
    const image = event.target.closest('.am-frame img')
    latest = image && {image, message: point('hover', event)}
    if (!image) hint.remove()
    if (!asked) hover()
  })
  on('pointerleave', () => { latest = hint.remove() })
  on('click', event => {
    if (!event.target.matches('.am-frame img')) return
    if (event.target.closest('.am-plot')) root.dataset.reveal = ''
    latest = hint.remove()
    send(point('point', event))
  })
  hear('hint', ({text}) => {
    if (!asked) return
    const {image, message: {x, y}} = asked
    image.style.cursor = text ? 'pointer' : ''
    hint.remove()
    if (text && latest) {
      hint.textContent = text
      image.after(hint)
      const room = image.clientWidth - hint.offsetWidth
      const above = y > 0.5 ? -hint.offsetHeight - 12 : 18
      hint.style.left = `${Math.max(Math.min(x * image.clientWidth + 12, room), 0)}px`
      hint.style.top = `${y * image.clientHeight + above}px`
    }
    if (latest === asked) asked = undefined
    else hover()
  })
}

function reportWidth({root, send, watch}) {
  let timer
  watch(new ResizeObserver(() => {
    clearTimeout(timer)
    timer = setTimeout(() => root.clientWidth && send({act: 'fit', width: root.clientWidth}), 100)
  })).observe(root)
}

function takeDownloads({on, hear}) {
  let wanted = false // the kernel answers every page that shows this panel
  on('click', ({target}) => { wanted ||= target.matches('.am-download') })
  hear('file', ({name}, buffers) => {
    if (!wanted) return
    wanted = false
    const href = URL.createObjectURL(new Blob(buffers))
    Object.assign(document.createElement('a'), {href, download: name}).click()
    setTimeout(URL.revokeObjectURL, 60_000, href)
  })
}

// A reloaded JupyterLab no longer takes updates of an output, so this writes them itself.
function followStillCopy({model, send, hear}) {
  const places = () => [...model.widget_manager?.context?.model.cells ?? []].flatMap(({outputs}) =>
    Array.from({length: outputs?.length ?? 0}, (_, index) => ({outputs, index}))
      .filter(({index}) => outputs.get(index).metadata.assoc_magic?.panel === model.get('name')))
  hear('still', ({data, metadata}) => {
    for (const {outputs, index} of places()) {
      outputs.set(index, {output_type: 'display_data', data, metadata})
    }
  })
  if (places().length) send({act: 'follow'})
}

const FEATURES = [
  sendClicks, keepKeys, keepPlace, showWaiting, pointAtPictures, reportWidth, takeDownloads,
  followStillCopy,
]

function render({model, el}) {
  const ending = new AbortController(), {signal} = ending
  const start = () => {
    if (signal.aborted) return
    const root = el.closest('.am-panel')
    if (!root) return setTimeout(start, 50) // a view is drawn before it is attached
    const tools = {
      model,
      root,
      send: message => model.send(message),
      on(type, react, capture = false, where = root) {
        where.addEventListener(type, react, {signal, capture})
      },
      hear(act, react) {
        const listen = (message, buffers) => message.act === act && react(message, buffers)
        model.on('msg:custom', listen)
        signal.addEventListener('abort', () => model.off('msg:custom', listen))
      },
      watch(observer) {
        signal.addEventListener('abort', () => observer.disconnect())
        return observer
      },
    }
    for (const feature of FEATURES) feature(tools)
    root.tabIndex = -1
    root.dataset.scripted = ''
  }
  start()
  return () => ending.abort()
}

export default {render}

// The part of Claude Code's module API that the pane uses. Claude Code publishes no package of these types.

declare const element: unique symbol
export type Element = { readonly [element]: true }
type Children = string | ReadonlyArray<Element | string>

export interface TextStyle {
  readonly bold?: boolean
  readonly dimColor?: boolean
  readonly color?: "suggestion" | "success" | "error"
}

export interface Elements {
  readonly Box: (props: {
    readonly children?: Children
    readonly flexDirection?: "row" | "column"
    readonly flexWrap?: "wrap"
    readonly flexShrink?: number
    readonly columnGap?: number
    readonly width?: number
    readonly overflowY?: "scroll"
  }) => Element
  readonly Text: (
    props: TextStyle & { readonly children: Children; readonly maxLines?: number; readonly wrap?: "truncate-end" },
  ) => Element
  readonly Button: (props: {
    readonly key: string
    readonly children: Children
    readonly plain: true
    readonly hotkey?: string
    readonly autoFocus?: true
    readonly onPress: () => Promise<void>
  }) => Element
  readonly Progress: (props: {
    readonly label: string
    readonly value: number
    readonly max: number
    readonly valueText: string
  }) => Element
}

export interface RenderEvent {
  readonly props: {
    readonly bodyColumns: number
    readonly isFocused: boolean
    readonly placement: string
    readonly scroll: { readonly bodyRows: number }
  }
}

export interface Timer {
  readonly cancel: () => void
}

export interface Engine {
  readonly plugin: { readonly root: string }
  readonly clock: { readonly every: (milliseconds: number, tick: () => Promise<void>) => Timer }
  readonly fs: { readonly stat: (path: string) => Promise<{ readonly size: number }> }
  readonly process: {
    readonly hookEnv: () => Promise<Readonly<Record<string, string>>>
    readonly run: (
      argv: ReadonlyArray<string>,
      options: { readonly stdin: string; readonly env: Readonly<Record<string, string>>; readonly timeoutMs: number },
    ) => Promise<{ readonly exitCode: number; readonly stdout: string; readonly stderr: string }>
  }
  readonly prompt: {
    readonly read: () => Promise<{ readonly text: string }>
    readonly fill: (draft: {
      readonly text: string
      readonly mode: "append"
    }) => Promise<{ readonly isFilled: boolean }>
  }
  readonly session: { readonly surfaces: () => Promise<ReadonlyArray<string>> }
  readonly ui: {
    readonly open: (pane: {
      readonly id: string
      readonly title: string
      readonly focus: true
      readonly rows: number
      readonly placement?: "full"
    }) => Promise<{ readonly isPlaced: boolean }>
    readonly close: (pane: { readonly id: string }) => Promise<void>
    readonly resolve: (event: RenderEvent) => Elements
    readonly invalidate: (event: "ui.render") => void
    readonly focus: (target: { readonly requestId: string; readonly key: string }) => Promise<unknown>
    readonly scroll: (target: {
      readonly in: string
      readonly to: "start" | { readonly key: string }
    }) => Promise<unknown>
    readonly copy: (clipping: { readonly text: string }) => Promise<{ readonly isCopied: boolean }>
  }
}

export interface CommandAnswer {
  readonly text?: string
  readonly isTextDisplayOnly?: boolean
}

interface Events {
  readonly "command.run": [{ readonly command: string; readonly args: string }, CommandAnswer]
  readonly "ui.render": [RenderEvent, Element]
  readonly "ui.key": [{ readonly key: string; readonly action?: string }, object]
  readonly "ui.focus": [{ readonly element?: string }, object]
  readonly "ui.scroll": [
    { readonly by: number; readonly origin: { readonly kind: string }; readonly pointer?: object },
    object,
  ]
  readonly "ui.close": [object, unknown]
}

type Handler<Name extends keyof Events> = (
  $: Engine,
  event: Events[Name][0],
  next: (event: Events[Name][0]) => Promise<Events[Name][1]>,
) => Events[Name][1] | Promise<Events[Name][1]>

/** `catch` names a second handler, for when the first throws or its answer is refused. */
export type On = <Name extends keyof Events>(
  name: Name,
  matcher: Readonly<Record<string, string | ReadonlyArray<string>>>,
  handler: Handler<Name>,
) => { readonly catch: (handler: Handler<Name>) => void }

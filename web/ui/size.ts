import type { LitElement, ReactiveController } from "lit";

/** The host's size in pixels. It is 0 × 0 until the first layout. */
export class Size implements ReactiveController {
  width = 0;
  height = 0;
  private readonly observer = new ResizeObserver(([entry]) => {
    ({ width: this.width, height: this.height } = entry?.contentRect ?? this);
    this.host.requestUpdate();
  });

  constructor(private readonly host: LitElement) {
    host.addController(this);
  }

  hostConnected(): void {
    this.observer.observe(this.host);
  }

  hostDisconnected(): void {
    this.observer.disconnect();
  }
}

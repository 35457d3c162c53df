// Paints the frames of the flame graph on its canvas.

const FRAME_HEIGHT = 17,
    LEAST_LABEL_WIDTH = 30;

class Painter {
    // The colours are the style sheet's; --cold and --hot are hue, saturation and lightness.
    constructor(canvas, height) {
        canvas.style.height = `${height}px`;
        canvas.width = canvas.clientWidth * devicePixelRatio;
        canvas.height = height * devicePixelRatio;
        const style = getComputedStyle(canvas),
            value = name => style.getPropertyValue(`--${name}`);
        for (const name of ["text", "idle", "match", "accent"]) this[name] = value(name);
        [this.cold, this.hot] = ["cold", "hot"].map(name => value(name).trim().split(" "));
        this.context = canvas.getContext("2d");
        this.context.scale(devicePixelRatio, devicePixelRatio);
        this.context.font = `11px ${style.fontFamily}`;
        this.context.strokeStyle = this.accent;
    }

    heat(part) {
        const [hue, saturation, lightness] = this.cold.map(
            (low, index) => low * (1 - part) + this.hot[index] * part,
        );
        return `hsl(${hue} ${saturation}% ${lightness}%)`;
    }

    // The longest form that fits. The shortest is cut at its end; but a name with no scope at its
    // start, where a C library has its prefix.
    fit(forms, available) {
        const widthOf = text => this.context.measureText(text).width;
        const whole = forms.find(form => form.length < available / 2 && widthOf(form) <= available);
        if (whole) return whole;
        const text = forms.at(-1),
            keepsEnd = text === forms.at(-2);
        let kept = Math.min(text.length, Math.ceil(available / 3)),
            width;
        const shown = () =>
            keepsEnd ? `…${text.slice(text.length - kept)}` : `${text.slice(0, kept)}…`;
        while (kept > 0 && (width = widthOf(shown())) > available)
            kept = Math.min(kept - 1, Math.ceil((kept * available) / width));
        return shown();
    }

    // `outline` is the width of a line around it, or 0.
    frame({left, top, width, fill, outline, forms}) {
        const {context} = this,
            solid = width - Math.min(1, width / 4);
        context.fillStyle = fill;
        context.fillRect(left, top, solid, FRAME_HEIGHT - 1);
        if (outline) {
            context.lineWidth = outline;
            context.strokeRect(left + 0.5, top + 0.5, solid - 1, FRAME_HEIGHT - 2);
        }
        if (width >= LEAST_LABEL_WIDTH) {
            context.fillStyle = this.text;
            context.fillText(this.fit(forms(), width - 7), left + 3, top + 12);
        }
    }
}

import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { tempDir } from './project'

const WIDTH = 32
const [END, FIRST_BYTE] = [2, 3]

export const PLAIN_TEMPLATE = `{% for tool in tools %}{{ tool | tojson }}
{% endfor %}{% for message in messages %}{{ message.role }}: {{ message.content }}
{% endfor %}assistant:`

const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer)
const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer)
const text = (value: string) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)])
const padded = (bytes: Buffer) => Buffer.concat([bytes], Math.ceil(bytes.length / 32) * 32)

function typed(value: string | number | string[] | number[]): Buffer[] {
  if (typeof value === 'string') return [u32(8), text(value)]
  if (Array.isArray(value))
    return typeof value[0] === 'string'
      ? [u32(9), u32(8), u64(value.length), ...(value as string[]).map(text)]
      : [u32(9), u32(5), u64(value.length), ...(value as number[]).map(u32)]
  return Number.isInteger(value) ? [u32(4), u32(value)] : [u32(6), Buffer.from(Float32Array.of(value).buffer)]
}

const matrices = (names: string, shape: number[]) =>
  Object.fromEntries(names.split(' ').map((name) => [`${name}.weight`, shape]))

const llamaWith = (headWidth: number) => ({
  settings: {
    feed_forward_length: WIDTH,
    'attention.head_count': 2,
    'attention.key_length': headWidth,
    'attention.value_length': headWidth,
  },
  tensors: {
    'ffn_norm.weight': [WIDTH],
    ...matrices('attn_q attn_k attn_v', [WIDTH, 2 * headWidth]),
    ...matrices('attn_output', [2 * headWidth, WIDTH]),
    ...matrices('ffn_gate ffn_up ffn_down', [WIDTH, WIDTH]),
  },
})

const ARCHITECTURES = {
  llama: llamaWith(WIDTH / 2),
  mamba: {
    settings: { 'ssm.conv_kernel': 4, 'ssm.inner_size': 64, 'ssm.state_size': 16, 'ssm.time_step_rank': 2 },
    tensors: {
      'ssm_in.weight': [WIDTH, 128],
      'ssm_conv1d.weight': [4, 64],
      'ssm_conv1d.bias': [64],
      'ssm_x.weight': [64, 34],
      'ssm_dt.weight': [2, 64],
      'ssm_dt.bias': [64],
      ssm_a: [16, 64],
      ssm_d: [64],
      'ssm_out.weight': [64, WIDTH],
    },
  },
}

/**
 * A GGUF file that llama.cpp really runs, in milliseconds. A token is a byte. With `reply` it always says that.
 * Otherwise its weights are random: it writes letters that depend on the whole prompt, and never ends by itself.
 * With `isLarge`, its context of the default size takes over 1 GiB in one piece.
 */
export function tinyModel({
  reply = '',
  template = PLAIN_TEMPLATE,
  architecture = 'llama' as keyof typeof ARCHITECTURES,
  isLarge = false,
} = {}) {
  const layer = isLarge ? llamaWith(8448) : ARCHITECTURES[architecture]
  const bytes = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`)
  const tokens = ['<unk>', '<s>', '</s>', ...bytes, '▁', reply || '<reply>']
  const last = tokens.length - 1
  const own = {
    context_length: 2 ** 20,
    embedding_length: WIDTH,
    block_count: 1,
    'attention.layer_norm_rms_epsilon': 1e-5,
    ...layer.settings,
  }
  const settings = Object.entries({
    'general.architecture': architecture,
    ...Object.fromEntries(Object.entries(own).map(([key, value]) => [`${architecture}.${key}`, value])),
    'tokenizer.ggml.model': 'llama',
    'tokenizer.ggml.tokens': tokens,
    'tokenizer.ggml.token_type': [2, 3, 3, ...bytes.map(() => 6), 1, 4],
    ...(template && { 'tokenizer.chat_template': template }),
  })
  const shapes = Object.entries({
    'token_embd.weight': [WIDTH, tokens.length],
    'output.weight': [WIDTH, tokens.length],
    'output_norm.weight': [WIDTH],
    'blk.0.attn_norm.weight': [WIDTH],
    ...Object.fromEntries(Object.entries(layer.tensors).map(([name, shape]) => [`blk.0.${name}`, shape])),
  })

  let seed = 1
  const random = () => (seed = (seed * 48_271) % (2 ** 31 - 1)) / 2 ** 31 - 0.5
  const weightOf = (name: string, row: number, column: number) => {
    if (name.includes('norm')) return 1
    if (name.endsWith('ssm_a')) return -0.01
    const isLetter = /[a-z]/.test(String.fromCharCode(row - FIRST_BYTE))
    if (!reply) return name === 'output.weight' && !isLetter ? 0 : random()
    if (name === 'token_embd.weight') return Number(column === Number(row === last))
    return Number(name === 'output.weight' && row === [last, END][column])
  }
  const data = shapes.map(([name, [columns, rows = 1]]) => {
    const weights = Float32Array.from({ length: columns * rows }, (_, at) =>
      weightOf(name, Math.floor(at / columns), at % columns),
    )
    return padded(Buffer.from(weights.buffer))
  })
  const header = Buffer.concat([
    Buffer.from('GGUF'),
    u32(3),
    u64(shapes.length),
    u64(settings.length),
    ...settings.flatMap(([key, value]) => [text(key), ...typed(value)]),
    ...shapes.flatMap(([name, shape], index) => [
      text(name),
      u32(shape.length),
      ...shape.map(u64),
      u32(0),
      u64(Buffer.concat(data.slice(0, index)).length),
    ]),
  ])
  const path = join(tempDir(), '小 model.gguf')
  writeFileSync(path, Buffer.concat([padded(header), ...data]))
  return path
}

import { Fragment, type ComponentProps, type ReactElement } from 'react'

/** A heading is its text, or a whole cell. `children` are the rows. */
export function Table(props: ComponentProps<'table'> & { headings: (string | ReactElement)[] }): ReactElement {
  const { headings, className = '', children, ...rest } = props
  return (
    <table className={`table ${className}`} {...rest}>
      <thead>
        <tr>
          {headings.map((heading, index) => (
            <Fragment key={index}>{typeof heading === 'string' ? <th>{heading}</th> : heading}</Fragment>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  )
}

name: get_course_notice
description: |-
  按主题查询本课程的最新通知，返回通知原文。
  学生询问作业、考试或答疑的时间、地点和要求时使用。
  不要用于讲解知识点。
parameters:
  type: object
  properties:
    topic:
      type: string
      description: 通知的主题。作业：提交、截止日期；考试：期中、期末、考场；答疑：找老师、办公室
      examples: [作业, 考试, 答疑]
  required: [topic]
fixtures:
  - when: { topic: 作业 }
    result: 第三次作业（二叉树）于 4 月 12 日 23:59 截止，请在课程网站提交。
  - when: { topic: 考试 }
    result: 期中考试定于 4 月 20 日 14:00，在第二教学楼 301 进行，闭卷。
  - when: { topic: 答疑 }
    result: 每周三 15:00 至 17:00 在信息楼 512 答疑。
  # 未知主题不报错，而是告诉模型有哪些主题可选。
  - result: 没有这个主题的通知。可查询的主题有：作业、考试、答疑。
